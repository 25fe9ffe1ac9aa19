// A program to record. It saves each profile as NAME.DEBUG, for debug=0, 1 and 2, and then panics.
package main

import (
	"context"
	"fmt"
	"os"
	"runtime"
	"runtime/pprof"
	"sync"
	"time"
)

var (
	lock  sync.Mutex
	kept  [][]byte
	stock map[string]int
)

//go:noinline
func fill(done *sync.WaitGroup) {
	lock.Lock()
	kept = append(kept, make([]byte, 1<<20))
	time.Sleep(time.Millisecond)
	lock.Unlock()
	done.Done()
}

func pop(orders chan int) int { return <-orders }

//go:noinline
func serve(orders chan int) { pop(orders) }

func save(name string, debug int) {
	file, _ := os.Create(fmt.Sprint(name, ".", debug))
	pprof.Lookup(name).WriteTo(file, debug)
	file.Close()
}

func main() {
	runtime.SetMutexProfileFraction(2)
	runtime.SetBlockProfileRate(1)
	var done sync.WaitGroup
	for i := 0; i < 20; i++ {
		done.Add(1)
		go fill(&done)
	}
	done.Wait()
	orders := make(chan int)
	for _, route := range []string{"/cart", "/cart", "/pay \"é\"\x1b"} {
		pprof.Do(context.Background(), pprof.Labels("route", route), func(context.Context) {
			go serve(orders)
		})
	}
	time.Sleep(200 * time.Millisecond)
	runtime.GC()
	for _, name := range []string{"heap", "mutex", "block", "goroutine"} {
		save(name, 0)
		save(name, 1)
	}
	save("goroutine", 2)
	stock["tea"]++
}
