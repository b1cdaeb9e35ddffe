// Package parallel spreads numbered tasks over the cores.
//
// It does what a sync.WaitGroup and a few goroutines would do, with one
// difference. Waking a sleeping thread takes about as long as a small matrix
// product, so a worker that runs out of tasks spins for a moment, waiting for
// more, before it exits. A program that has stopped calling For has no workers.
package parallel

import (
	"runtime"
	"sync"
	"sync/atomic"
	"time"
)

// spinTimeout is how long a goroutine busy-waits before it gives up its core.
const spinTimeout = 200 * time.Microsecond

// A Job is work that comes in independent, numbered tasks.
type Job interface{ Do(task int) }

// Func makes a Job of a function.
type Func func(task int)

// Do calls f.
func (f Func) Do(task int) { f(task) }

var (
	poolInUse   atomic.Bool               // a call of For has the cores
	current     atomic.Pointer[execution] // that call
	workerAlive [256]atomic.Bool          // worker 0 is the caller
)

// Workers returns how many goroutines a call of For could use now.
func Workers() int {
	if poolInUse.Load() {
		return 1
	}
	return min(runtime.GOMAXPROCS(0), len(workerAlive))
}

// For runs tasks 0 to taskCount-1 of the job, in no set order, and waits for them.
//
// If a task panics, no further task starts. For waits for those that are
// running, and then panics with the same value. Likewise for [runtime.Goexit].
//
// One call at a time has the cores. A call made meanwhile, from inside a task
// or from another goroutine, runs its tasks itself and allocates nothing.
func For[J Job](taskCount int, job J) {
	if taskCount > 1 {
		workerCount := min(taskCount, Workers())
		if workerCount > 1 && poolInUse.CompareAndSwap(false, true) {
			e := &execution{job: job, workerCount: workerCount, claimed: make([]atomic.Bool, taskCount)}
			e.run()
			return
		}
	}
	for task := range taskCount {
		job.Do(task)
	}
}

// An execution is one call of For.
type execution struct {
	job           Job
	workerCount   int
	claimed       []atomic.Bool // by task
	finishedCount atomic.Int64
	finished      sync.WaitGroup
	failure       atomic.Pointer[failure] // the first one
}

// A failure is the abnormal end of a task.
type failure struct {
	panicValue any // nil after runtime.Goexit
}

// run offers e to the workers and works on it too. It never waits for a worker
// to arrive, only for the tasks that workers have claimed.
func (e *execution) run() {
	e.finished.Add(1)
	current.Store(e)
	for id := 1; id < e.workerCount; id++ {
		startWorker(id)
	}
	defer e.wait()
	e.runTasks(0)
}

// wait returns once no task is running, and passes on any failure.
func (e *execution) wait() {
	spinUntil(func() bool { return int(e.finishedCount.Load()) == len(e.claimed) })
	e.finished.Wait()
	current.Store(nil)
	poolInUse.Store(false)
	f := e.failure.Load()
	if f == nil {
		return
	}
	if f.panicValue == nil {
		runtime.Goexit()
	}
	panic(f.panicValue)
}

// runTasks runs every unclaimed task. Each worker starts at its own offset, so
// that from call to call it gets the data that is still in its cache.
func (e *execution) runTasks(id int) {
	taskCount := len(e.claimed)
	claimedCount := 0
	hasReturned := false
	defer func() {
		if !hasReturned {
			e.failure.CompareAndSwap(nil, &failure{recover()})
			claimedCount += e.cancelTasks()
		}
		if claimedCount > 0 && int(e.finishedCount.Add(int64(claimedCount))) == taskCount {
			e.finished.Done()
		}
	}()
	for i := range taskCount {
		task := (id*taskCount/e.workerCount + i) % taskCount
		if e.failure.Load() == nil && e.claim(task) {
			claimedCount++
			e.job.Do(task)
		}
	}
	hasReturned = true
}

func (e *execution) claim(task int) bool {
	return !e.claimed[task].Load() && e.claimed[task].CompareAndSwap(false, true)
}

// cancelTasks claims the remaining tasks without running them, and returns their number.
func (e *execution) cancelTasks() int {
	count := 0
	for task := range e.claimed {
		if e.claim(task) {
			count++
		}
	}
	return count
}

// startWorker starts a worker, unless it is alive.
func startWorker(id int) {
	if !workerAlive[id].Load() && workerAlive[id].CompareAndSwap(false, true) {
		go runWorker(id)
	}
}

// runWorker joins one execution after another, until none comes within spinTimeout.
func runWorker(id int) {
	var latest *execution
	findExecution := func() bool {
		e := current.Load()
		if e == nil || e == latest || id >= e.workerCount {
			return false
		}
		latest = e
		return true
	}
	defer func() {
		workerAlive[id].Store(false)
		// An execution that began just now took this worker for alive.
		if findExecution() {
			startWorker(id)
		}
	}()
	hasOwnCore := id < runtime.NumCPU() // if not, spinning would slow another worker
	for findExecution() || hasOwnCore && spinUntil(findExecution) {
		latest.runTasks(id)
	}
}

// spinUntil reports whether isDone came true within spinTimeout.
func spinUntil(isDone func() bool) bool {
	if isDone() {
		return true
	}
	start := time.Now()
	for !isDone() {
		if time.Since(start) > spinTimeout {
			return false
		}
	}
	return true
}
