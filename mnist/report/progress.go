package report

import (
	"fmt"
	"io"
	"os"
	"strings"
	"time"
)

// Progress shows training as it goes: as a bar on a terminal, and otherwise as
// about ten plain lines. It writes no escape codes.
type Progress struct {
	w                   io.Writer
	epochCount          int
	showsBar            bool
	startTime, drawTime time.Time
	lineWidth           int // of the longest line so far, which the next must cover
}

// NewProgress starts the clock for a run of epochCount epochs.
func NewProgress(w io.Writer, epochCount int) *Progress {
	showsBar := IsTerminal(w) && os.Getenv("TERM") != "dumb"
	return &Progress{w: w, epochCount: epochCount, showsBar: showsBar, startTime: time.Now()}
}

// Epoch reports that an epoch, counted from 1, has ended.
func (p *Progress) Epoch(epoch int, cost float64) {
	const barWidth = 24
	if !p.isDue(epoch) {
		return
	}
	p.drawTime = time.Now()
	elapsed := p.drawTime.Sub(p.startTime)
	remaining := elapsed / time.Duration(epoch) * time.Duration(p.epochCount-epoch)
	timing := fmt.Sprint(remaining.Round(time.Second), " left")
	if epoch == p.epochCount {
		timing = fmt.Sprint("took ", elapsed.Round(10*time.Millisecond))
	}
	line := fmt.Sprintf("epoch %*d/%d  cost %#.5g  %s", len(fmt.Sprint(p.epochCount)), epoch, p.epochCount, cost, timing)
	if !p.showsBar {
		fmt.Fprintln(p.w, line)
		return
	}
	p.lineWidth = max(p.lineWidth, len(line))
	filled := barWidth * epoch / p.epochCount
	fmt.Fprintf(p.w, "\r%s%s %-*s", strings.Repeat("█", filled), strings.Repeat("░", barWidth-filled), p.lineWidth, line)
}

func (p *Progress) isDue(epoch int) bool {
	const redrawInterval, lineCount = 100 * time.Millisecond, 10
	switch {
	case epoch == 1 || epoch == p.epochCount:
		return true
	case p.showsBar:
		return time.Since(p.drawTime) >= redrawInterval
	}
	return epoch*lineCount/p.epochCount != (epoch-1)*lineCount/p.epochCount
}

// End finishes the bar's line.
func (p *Progress) End() {
	if p.showsBar && !p.drawTime.IsZero() {
		fmt.Fprintln(p.w)
	}
}
