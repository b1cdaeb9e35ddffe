package parallel

import (
	"fmt"
	"runtime"
	"sync/atomic"
	"testing"
	"time"
)

func Example() {
	squares := make([]int, 5)
	For(len(squares), Func(func(i int) { squares[i] = i * i }))
	fmt.Println(squares)
	// Output: [0 1 4 9 16]
}

// waitUntil fails the test unless isDone comes true within a minute.
func waitUntil(t *testing.T, condition string, isDone func() bool) {
	t.Helper()
	deadline := time.Now().Add(time.Minute)
	for !isDone() {
		if time.Now().After(deadline) {
			t.Errorf("timed out waiting until %s", condition)
			return
		}
		time.Sleep(time.Millisecond)
	}
}

func TestEveryTaskRunsOnceEvenWhenNested(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	for _, workerCount := range []int{1, 2, 3, 64} {
		runtime.GOMAXPROCS(workerCount)
		for taskCount := range 100 {
			runCounts := make([]int, 3*taskCount)
			For(taskCount, Func(func(i int) {
				For(3, Func(func(j int) { runCounts[3*i+j]++ }))
			}))
			for task, count := range runCounts {
				if count != 1 {
					t.Fatalf("%d workers ran task %d of %d %d times, expected once", workerCount, task, len(runCounts), count)
				}
			}
		}
	}
}

func TestWorkersRunConcurrentlyAndThenExit(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(2))
	var startedCount atomic.Int64
	For(2, Func(func(int) {
		startedCount.Add(1)
		waitUntil(t, "both tasks run", func() bool { return startedCount.Load() == 2 })
	}))
	waitUntil(t, "the idle worker exits", func() bool { return !workerAlive[1].Load() })
}

func TestFailureStopsTasksAndReachesTheCaller(t *testing.T) {
	const taskCount = 100
	cases := []struct {
		name          string
		failingTask   int // the caller starts at task 0, and the worker at 50
		fail          func()
		expectedPanic string
	}{
		{"panic in the caller", 0, func() { panic("fault") }, "fault"},
		{"panic in a worker", 50, func() { panic("fault") }, "fault"},
		{"Goexit in the caller", 0, runtime.Goexit, "<nil>"},
		{"Goexit in a worker", 50, runtime.Goexit, "<nil>"},
	}
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(2))
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			var startedCount, finishedCount atomic.Int64
			runTask := func(task int) {
				startedCount.Add(1)
				waitUntil(t, "two tasks run", func() bool { return startedCount.Load() >= 2 })
				if task == c.failingTask {
					c.fail()
				}
				waitUntil(t, "the other task fails", func() bool { return current.Load().failure.Load() != nil })
				finishedCount.Add(1)
			}
			recovered := make(chan string)
			go func() {
				defer func() { recovered <- fmt.Sprint(recover()) }()
				For(taskCount, Func(runTask))
				t.Error("For returned normally")
			}()
			actualPanic := <-recovered
			if actualPanic != c.expectedPanic {
				t.Errorf("recovered %s, expected %s", actualPanic, c.expectedPanic)
			}
			if startedCount.Load() != 2 || finishedCount.Load() != 1 {
				t.Errorf("%d tasks started and %d finished, expected 2 and 1", startedCount.Load(), finishedCount.Load())
			}
			if Workers() != 2 {
				t.Errorf("Workers = %d afterwards, expected 2", Workers())
			}
		})
	}
}
