// A small shop that profiles itself: the source of the Go profiles in testdata.
package main

import (
	"bytes"
	"compress/gzip"
	"context"
	"crypto/sha256"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"regexp"
	"runtime"
	"runtime/pprof"
	"sort"
	"strings"
)

var (
	release  = flag.Int("release", 1, "1, or 2 for a slower checkout")
	requests = flag.Int("requests", 1500, "how many to serve")
	cpu      = flag.String("cpu", "", "write a CPU profile here")
	heap     = flag.String("heap", "", "write an allocs profile here")
)

type product struct {
	Name  string
	Cents int
	Tags  []string
}

var catalog []product
var receipts [][]byte // never trimmed, so the heap grows

func loadCatalog() {
	for i := 0; i < 2000; i++ {
		catalog = append(catalog, product{fmt.Sprintf("item-%d", i*7919%2000), i * 31 % 997, []string{"new", "sale"}})
	}
}

func score(p product, word string) int {
	return strings.Count(p.Name, word)*1000 - p.Cents
}

func search(word string) []byte {
	found := append([]product(nil), catalog...)
	sort.Slice(found, func(a, b int) bool { return score(found[a], word) > score(found[b], word) })
	page, _ := json.Marshal(found[:500])
	return page
}

func cheapest(items, budget int) int {
	if items == 0 || budget < 0 {
		return budget
	}
	with, without := cheapest(items-1, budget-catalog[items].Cents), cheapest(items-1, budget)
	if with >= 0 && with < without {
		return with
	}
	return without
}

func validateCoupon(code string) bool {
	return regexp.MustCompile(`^[A-Z]{2,12}-[0-9]{1,20}$`).MatchString(code)
}

func checkout(order int) {
	for i := 0; *release == 2 && i < 100; i++ {
		validateCoupon(fmt.Sprint("SAVE-", order))
	}
	receipt := make([]byte, 4096)
	receipt[0] = byte(cheapest(17, 9000))
	for i := 0; i < 100; i++ {
		digest := sha256.Sum256(receipt)
		copy(receipt, digest[:])
	}
	receipts = append(receipts, receipt)
}

func compress(page []byte) int {
	var out bytes.Buffer
	writer := gzip.NewWriter(&out)
	writer.Write(page)
	writer.Close()
	return out.Len()
}

func serve(request int) {
	route := []string{"/search", "/checkout"}[request%2]
	pprof.Do(context.Background(), pprof.Labels("route", route), func(context.Context) {
		if route == "/search" {
			compress(search(fmt.Sprint(request % 10)))
		} else {
			checkout(request)
		}
	})
}

func create(path string) *os.File {
	file, err := os.Create(path)
	if err != nil {
		panic(err)
	}
	return file
}

func main() {
	runtime.MemProfileRate = 64 << 10
	flag.Parse()
	loadCatalog()
	if *cpu != "" {
		pprof.StartCPUProfile(create(*cpu))
	}
	for request := 0; request < *requests; request++ {
		serve(request)
	}
	pprof.StopCPUProfile()
	if *heap != "" {
		runtime.GC()
		pprof.Lookup("allocs").WriteTo(create(*heap), 0)
	}
}
