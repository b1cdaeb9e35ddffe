//go:build ci

// Package docs tests that the manual matches the product. A student's correct
// edit can fail these tests, so only .ci/run runs them.
package docs

import (
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
)

func readFile(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func listPages(t *testing.T) []string {
	t.Helper()
	pages, err := filepath.Glob("*.md")
	if err != nil {
		t.Fatal(err)
	}
	return append(pages, "../README.md")
}

// A block that follows <!-- from FILE --> must be lines of that file, apart from
// white space and comment markers. Every block of Go must name its file.
func TestQuotedCodeMatchesTheSource(t *testing.T) {
	blockPattern := regexp.MustCompile("(?s)(?:<!-- from (\\S+) -->\n)?```(\\w*)\n(.*?)```")
	normalize := func(code string) string {
		return strings.Join(strings.Fields(strings.ReplaceAll(code, "//", " ")), " ")
	}
	quoteCount := 0
	for _, page := range listPages(t) {
		for _, block := range blockPattern.FindAllStringSubmatch(readFile(t, page), -1) {
			source, language, code := block[1], block[2], block[3]
			if source == "" && language != "go" {
				continue
			}
			quoteCount++
			if source == "" || !strings.Contains(normalize(readFile(t, "../"+source)), normalize(code)) {
				t.Errorf("%s quotes code that is not in %q:\n%s", page, source, code)
			}
		}
	}
	if quoteCount == 0 {
		t.Error("found no quoted code")
	}
}

func TestRelativeLinksResolve(t *testing.T) {
	linkPattern := regexp.MustCompile(`\]\(([^):#]+)[)#]`)
	for _, page := range listPages(t) {
		for _, link := range linkPattern.FindAllStringSubmatch(readFile(t, page), -1) {
			_, err := os.Stat(filepath.Join(filepath.Dir(page), link[1]))
			if err != nil {
				t.Errorf("%s has a broken link: %v", page, err)
			}
		}
	}
}

// findAccuracies returns the two percentages that pattern captures in text.
func findAccuracies(t *testing.T, pattern, text string) [2]float64 {
	t.Helper()
	match := regexp.MustCompile(pattern).FindStringSubmatch(text)
	if match == nil {
		t.Fatalf("no match for %s in:\n%s", pattern, text)
	}
	var accuracies [2]float64
	for i := range accuracies {
		accuracy, err := strconv.ParseFloat(match[1+i], 64)
		if err != nil {
			t.Fatal(err)
		}
		accuracies[i] = accuracy
	}
	return accuracies
}

func TestFullTrainingGivesTheREADMEsAccuracies(t *testing.T) {
	const tolerance = 0.3 // percentage points
	for _, recipe := range []string{"sigmoid", "relu"} {
		t.Run(recipe, func(t *testing.T) {
			expected := findAccuracies(t, "(?m)^\\| `"+recipe+"`[^|]*\\|[^|]*\\| ([\\d.]+)% \\| ([\\d.]+)% \\|", readFile(t, "../README.md"))
			output, err := exec.Command("go", "run", "..", "-recipe", recipe).Output()
			if err != nil {
				t.Fatal(err)
			}
			actual := findAccuracies(t, `^train accuracy: ([\d.]+)%\ntest accuracy: ([\d.]+)%\n$`, string(output))
			for i, set := range []string{"train", "test"} {
				if math.Abs(actual[i]-expected[i]) > tolerance {
					t.Errorf("the %s accuracy is %.2f%%, expected the README's %.2f%% within %v", set, actual[i], expected[i], tolerance)
				}
			}
		})
	}
}
