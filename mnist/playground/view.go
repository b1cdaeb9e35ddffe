package main

import (
	"fmt"
	"html/template"
	"slices"
	"strings"

	"digitnet/mnist"
	"digitnet/mnist/picture"
	"digitnet/mnist/report"
)

const shownUnitCount = 30

// A runView is a snapshot as the page's script receives it.
type runView struct {
	Number          int
	Status, Command string
	IsTraining      bool
	Fields          map[string]string
	Message         message
	Charts, Weights template.HTML
}

func (s snapshot) renderRun() runView {
	view := runView{Status: s.status}
	for _, chart := range s.getCharts() {
		view.Charts += chart.SVG()
	}
	if s.model.Network != nil {
		view.Weights = report.RenderWeights(s.model.Theta[1], shownUnitCount)
	}
	if len(s.runs) == 0 {
		return view
	}
	current := s.runs[len(s.runs)-1]
	view.Number = current.number
	view.Command = current.command
	view.IsTraining = current.isTraining
	view.Fields = current.fields
	if current.err != nil {
		view.Message = newMessage(current.err)
	}
	return view
}

func (r run) formatStatus() string {
	epoch := len(r.history.Costs)
	state := "finished"
	switch {
	case r.isTraining:
		state = "training"
	case r.err != nil:
		state = "failed"
	case epoch < r.epochCount:
		state = "stopped"
	}
	status := fmt.Sprintf("Run %d %s: epoch %d of %d", r.number, state, epoch, r.epochCount)
	if len(r.history.Scores) > 0 {
		status += fmt.Sprintf(", test accuracy %.2f%%", 100*r.history.Scores[len(r.history.Scores)-1].TestAccuracy)
	}
	return status
}

func (s snapshot) getCharts() []report.Chart {
	cost := report.Chart{Title: "training cost J", FromZero: true}
	accuracy := report.Chart{Title: "test accuracy, %"}
	for _, r := range s.runs {
		series := report.Series{Name: s.formatLegend(r), ColorIndex: r.number - 1, Points: r.history.GetCostPoints()}
		cost.Series = append(cost.Series, series)
		series.Points = r.history.GetScorePoints(func(score report.Score) float64 { return 100 * score.TestAccuracy })
		accuracy.Series = append(accuracy.Series, series)
	}
	return []report.Chart{cost, accuracy}
}

// formatLegend names a run by its recipe, and by the settings in which it
// differs from another run of that recipe on the chart.
func (s snapshot) formatLegend(r run) string {
	parts := []string{fmt.Sprintf("%d: %s", r.number, r.fields["recipe"])}
	for _, name := range fieldNames {
		differs := func(other run) bool {
			return other.fields["recipe"] == r.fields["recipe"] && other.fields[name] != r.fields[name]
		}
		if r.fields[name] != "" && slices.ContainsFunc(s.runs, differs) {
			parts = append(parts, name+" "+r.fields[name])
		}
	}
	return strings.Join(parts, ", ")
}

// renderChartFile returns the charts side by side, as an SVG file.
func (s snapshot) renderChartFile() string {
	charts := s.getCharts()
	height := charts[0].Height()
	file := fmt.Sprintf(`<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 %d %d">`, len(charts)*report.ChartWidth, height)
	file += `<rect width="100%" height="100%" fill="white"/>`
	for i, chart := range charts {
		file += fmt.Sprintf(`<svg x="%d" width="%d" height="%d">%s</svg>`, i*report.ChartWidth, report.ChartWidth, height, chart.SVG())
	}
	return file + "</svg>\n"
}

// A readingView is the network's answer for a picture.
type readingView struct {
	Answer, Warning string
	Layers          template.HTML // for the first digit
}

func (s snapshot) renderReading(page picture.Page) (readingView, error) {
	answer, err := s.model.FormatPage(page)
	if err != nil {
		return readingView{}, err
	}
	set := mnist.Set{Images: page.Images()}
	activations, err := s.model.ComputeActivations(set.Batch([]int{0}, 0))
	if err != nil {
		return readingView{}, err
	}
	var classNames []string
	for _, label := range s.model.Labels {
		classNames = append(classNames, s.model.FormatLabel(label))
	}
	layers := report.RenderLayers(set.Images[0], activations, classNames)
	return readingView{Answer: answer, Warning: strings.Join(page.Warnings, "; "), Layers: layers}, nil
}
