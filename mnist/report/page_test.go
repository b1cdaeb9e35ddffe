package report

import (
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"digitnet/matrix"
	"digitnet/mnist"
)

// newNoisyPage returns a page that is as hard to compress as any. Image i is misclassified if i is odd.
func newNoisyPage(classCount, unitCount, layerCount int) Page {
	random := rand.New(rand.NewPCG(1, 2))
	newNoise := func(rows, cols int) matrix.Matrix {
		return matrix.New(rows, cols).Map(func(float64) float64 { return random.Float64() - 0.5 }, matrix.Scalar(0))
	}
	p := Page{Weights: newNoise(mnist.Pixels, unitCount)}
	p.History = History{Costs: make([]float64, 100_000), Scores: []Score{{1, 2, 0.5, 0.5}}, HasTestSet: true}
	for range layerCount - 1 {
		p.Activations = append(p.Activations, newNoise(unitCount, 1))
	}
	p.Activations = append(p.Activations, newNoise(classCount, 1))
	for label := range classCount {
		p.Labels = append(p.Labels, label)
	}
	for i := range 4 * classCount {
		image := make([]byte, mnist.Pixels)
		for j := range image {
			image[j] = byte(random.Int())
		}
		p.Test.Images = append(p.Test.Images, image)
		p.Test.Labels = append(p.Test.Labels, i%classCount)
		p.Predictions = append(p.Predictions, (i+i%2)%classCount)
		p.Confidences = append(p.Confidences, float64(i)/float64(4*classCount))
	}
	return p
}

func writePage(t *testing.T, p Page) string {
	t.Helper()
	var html strings.Builder
	err := p.Write(&html)
	if err != nil {
		t.Fatal(err)
	}
	return html.String()
}

func TestPageCountsItsPredictions(t *testing.T) {
	v := view{newNoisyPage(26, 5, 3)}
	cases := []struct {
		name             string
		actual, expected float64
	}{
		{"accuracy", v.Accuracy(), 0.5},
		{"accuracy of class 0", v.Confusion()[0].Accuracy, 1},
		{"accuracy of class 1", v.Confusion()[1].Accuracy, 0},
		{"1s predicted as 2", float64(v.Confusion()[1].Cells[2].Count), 4},
		{"mistakes shown", float64(len(v.Mistakes())), maxMistakes},
		{"confidence of the first mistake", v.Mistakes()[0].Confidence, 103.0 / 104},
	}
	for _, c := range cases {
		if c.actual != c.expected {
			t.Errorf("%s = %v, expected %v", c.name, c.actual, c.expected)
		}
	}
}

func TestPageIsSmallSelfContainedAndEscaped(t *testing.T) {
	const markup = `</pre><script src="x">`
	p := newNoisyPage(1000, 1000, 100)
	p.Command = markup
	p.Warning = markup
	p.Settings = [][2]string{{"data", markup}}
	p.Test.ClassNames = []string{markup}
	html := writePage(t, p)
	if len(html) > 2_000_000 {
		t.Errorf("the page has %d bytes, expected under 2 MB", len(html))
	}
	forbidden := regexp.MustCompile(`<script|<link|://|ZgotmplZ|\bNaN[,"%]`).FindString(html)
	if forbidden != "" {
		t.Errorf("the page holds %s", forbidden)
	}
	if strings.Index(html, "confident mistakes") > strings.Index(html, "weights of unit") {
		t.Error("the weights come before the mistakes, expected after")
	}
}

func TestPageExplainsOnlyWhatApplies(t *testing.T) {
	for _, applies := range []bool{true, false} {
		p := newNoisyPage(3, 5, 2)
		p.HasSigmoidOutputs = applies
		p.History.HasTestSet = applies
		html := writePage(t, p)
		for _, text := range []string{"need not sum to 100%", "━ test cost", "test accuracy"} {
			if strings.Contains(html, text) != applies {
				t.Errorf("has %q = %v, expected %v", text, !applies, applies)
			}
		}
	}
}

func TestAxisCoversItsRangeWithAFewTicks(t *testing.T) {
	for _, r := range [][2]float64{{11.3, 94.2}, {0, 0}, {100, 100}, {99.31, 99.32}, {0, 1e300}, {1e17, 1e17}} {
		ticks, toPosition := layOutAxis(r[0], r[1], 1e-9, 0, 100)
		if len(ticks) < 2 || len(ticks) > 9 {
			t.Errorf("the range %v has %d ticks, expected 2 to 9", r, len(ticks))
		}
		if !(toPosition(r[0]) >= -1e-6 && toPosition(r[1]) <= 100+1e-6) {
			t.Errorf("the range %v maps to %v and %v, expected within 0 to 100", r, toPosition(r[0]), toPosition(r[1]))
		}
	}
}

func TestCostPointsKeepASpike(t *testing.T) {
	h := History{Costs: make([]float64, 10_000)}
	h.Costs[5003] = 7
	_, _, high := Chart{Series: []Series{{Points: h.GetCostPoints()}}}.findRanges()
	if high != 7 {
		t.Errorf("the chart reaches %v, expected 7", high)
	}
}

func TestWriteCSV(t *testing.T) {
	const header = "epoch,cost,test_cost,train_accuracy,test_accuracy\n"
	cases := []struct {
		name       string
		hasTestSet bool
		expected   string
	}{
		{"test set", true, header + "1,3,,,\n2,2,2.5,0.75,0.5\n"},
		{"no test set", false, header + "1,3,,,\n2,2,,0.75,\n"},
	}
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			var actual strings.Builder
			err := History{[]float64{3, 2}, []Score{{2, 2.5, 0.75, 0.5}}, c.hasTestSet}.WriteCSV(&actual)
			if err != nil || actual.String() != c.expected {
				t.Errorf("WriteCSV wrote %q, %v; expected %q", &actual, err, c.expected)
			}
		})
	}
}
