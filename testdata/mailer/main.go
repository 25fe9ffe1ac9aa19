// A small mailer that leaks goroutines and fights over a lock: the source of the profiles beside it.
package main

import (
	"os"
	"runtime"
	"runtime/pprof"
	"sync"
	"time"
)

var (
	outbox  sync.Mutex
	counter sync.Mutex
	sent    int
)

func deliver() {
	outbox.Lock()
	time.Sleep(2 * time.Millisecond) // waits for the server while it holds the lock
	outbox.Unlock()
}

func count() {
	counter.Lock()
	sent++
	time.Sleep(50 * time.Microsecond)
	counter.Unlock()
}

func awaitReceipt(receipts chan<- int) {
	receipts <- 1 // blocks for good once send has stopped listening
}

func send(mail int) {
	receipts := make(chan int)
	go awaitReceipt(receipts)
	count()
	deliver()
	if mail%4 != 0 {
		<-receipts
	}
}

func retryLater(queue <-chan int) {
	for range queue {
	}
}

func sendAll(mails int) {
	var senders sync.WaitGroup
	for sender := 0; sender < 4; sender++ {
		senders.Add(1)
		go func() {
			defer senders.Done()
			for mail := 0; mail < mails/4; mail++ {
				send(mail)
			}
		}()
	}
	senders.Wait()
	time.Sleep(10 * time.Millisecond)
}

func save(profile, path string) {
	file, err := os.Create(path)
	if err != nil {
		panic(err)
	}
	defer file.Close()
	pprof.Lookup(profile).WriteTo(file, 0)
}

func main() {
	runtime.SetMutexProfileFraction(1)
	runtime.SetBlockProfileRate(1)
	queue := make(chan int)
	for worker := 0; worker < 50; worker++ {
		go retryLater(queue)
	}
	sendAll(16)
	save("goroutine", "goroutines-before.pb.gz")
	sendAll(160)
	save("goroutine", "goroutines-after.pb.gz")
	save("mutex", "mutex.pb.gz")
	save("block", "block.pb.gz")
}
