package main

import (
	"context"
	"errors"
	"io"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	"digitnet/mnist/cli"
	"digitnet/mnist/picture"
	"digitnet/mnist/report"
)

const (
	maxRunCount      = 4 // on the charts
	scoreCount       = 100
	scoreSampleSize  = 10_000
	snapshotInterval = 200 * time.Millisecond
)

// A snapshot is all that the page shows. It is immutable once published, and has
// its own copy of the weights, so readers need no lock while training goes on.
type snapshot struct {
	model       cli.Model // has no Network before the first run
	preparation picture.Preparation
	status      string
	runs        []run         // the current one last
	replaced    chan struct{} // closed when a newer snapshot is published
}

// A run is one training, so far.
type run struct {
	number     int
	command    string
	fields     map[string]string
	history    report.History
	epochCount int
	isTraining bool
	err        error
}

// A session is the state that all tabs share.
type session struct {
	mutex  sync.Mutex // guards latest
	latest snapshot

	runMutex sync.Mutex // serializes starting and stopping
	stop     func()     // ends the current run, and waits for it
}

func newSession() *session {
	return &session{latest: snapshot{replaced: make(chan struct{})}, stop: func() {}}
}

func (s *session) getSnapshot() snapshot {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.latest
}

func (s *session) publish(next snapshot) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	close(s.latest.replaced)
	next.replaced = make(chan struct{})
	s.latest = next
}

func (s *session) useLoadedModel(model cli.Model, conventions string) {
	s.publish(snapshot{model: model, preparation: model.Preparation(), status: "Reading with the loaded network. " + conventions})
}

func (s *session) stopRun() {
	s.runMutex.Lock()
	defer s.runMutex.Unlock()
	s.stop()
}

// startRun replaces the current run with the one that form describes. It goes
// through digitnet's own parser, so the command that the page shows repeats it.
func (s *session) startRun(form url.Values) error {
	args, r, err := toArguments(form)
	if err != nil {
		return err
	}
	options, err := cli.ParseOptions(args)
	if err != nil {
		return err
	}
	s.runMutex.Lock()
	defer s.runMutex.Unlock()
	s.stop()
	silent := cli.Console{Stdout: io.Discard, Stderr: io.Discard}
	experiment, err := cli.LoadExperiment(options, silent)
	if err != nil {
		return err
	}
	history, err := cli.NewScoredHistory(experiment, silent, scoreCount, scoreSampleSize)
	if err != nil {
		return err
	}

	earlier := s.getSnapshot().runs
	current := run{number: 1, command: cli.FormatCommandLine(args), epochCount: r.Epochs, isTraining: true}
	current.fields = formatFields(r, strings.TrimSpace(form.Get("limit")))
	if len(earlier) > 0 {
		current.number = earlier[len(earlier)-1].number + 1
	}
	t := &training{session: s, experiment: experiment, history: history, current: current}
	t.earlier = earlier[max(0, len(earlier)-maxRunCount+1):]
	t.publish()

	ctx, cancel := context.WithCancel(context.Background())
	var group sync.WaitGroup
	group.Go(func() { t.train(ctx) })
	s.stop = func() {
		cancel()
		group.Wait()
	}
	return nil
}

// A training belongs to the goroutine that trains, which alone touches the live weights.
type training struct {
	session     *session
	experiment  cli.Experiment
	history     *cli.History
	earlier     []run
	current     run
	publishTime time.Time
}

func (t *training) train(ctx context.Context) {
	e := t.experiment
	err := e.Network.Train(ctx, e.Dataset, e.Recipe.Settings, func(epoch int, cost float64) {
		t.history.RecordEpoch(epoch, cost)
		if time.Since(t.publishTime) >= snapshotInterval {
			t.publish()
		}
	})
	t.current.isTraining = false
	t.current.err = t.history.Finish(err)
	if t.current.err == nil && !errors.Is(err, context.Canceled) {
		t.current.err = e.CheckProgress()
	}
	t.publish()
}

func (t *training) publish() {
	t.publishTime = time.Now()
	t.current.history = t.history.History // later epochs only append to its slices
	t.session.publish(snapshot{
		model:  cli.Model{Network: t.experiment.Export().Clone()},
		status: t.current.formatStatus(),
		runs:   append(slices.Clone(t.earlier), t.current),
	})
}
