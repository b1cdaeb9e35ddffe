package mnist

import (
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/iotest"
)

var (
	pixelNames   = joinCells(func(i int) string { return fmt.Sprint("pixel", i) })
	kaggleHeader = "label," + pixelNames + "\n"
)

func replaceAll(text string, oldNew ...string) string {
	return strings.NewReplacer(oldNew...).Replace(text)
}

// sortColumnsAsText orders the columns of text alphabetically by name: V1, V10, V100, …
func sortColumnsAsText(text string) string {
	lines := strings.Fields(text)
	names := strings.Split(lines[0], ",")
	order := make([]int, len(names))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(a, b int) int { return strings.Compare(names[a], names[b]) })
	for i, line := range lines {
		lines[i] = strings.Join(gather(strings.Split(line, ","), order), ",")
	}
	return strings.Join(lines, "\n")
}

// renameDuplicates renames the repeated cells of a row as pandas and R do: 0, 0.1, 0.2, …
func renameDuplicates(image []byte, prefix string) string {
	counts := make(map[byte]int)
	return joinCells(func(i int) string {
		count := counts[image[i]]
		counts[image[i]]++
		return strings.TrimSuffix(fmt.Sprintf("%s%d.%d", prefix, image[i], count), ".0")
	})
}

func TestCSVFormsReadAlike(t *testing.T) {
	expected := newDigits(t, 6)
	expected.Images[0][Pixels-1] = 77
	clear(expected.Images[1]) // too faint for its range to be inferred from it alone
	expected.Images[1][400] = 1
	expected.Labels[2] = 26
	labelFirst := formatRows(expected, "L,P", formatInteger)
	labelLast := formatRows(expected, "P,L", formatInteger)
	kaggle := kaggleHeader + labelFirst
	numbers := joinCells(strconv.Itoa)
	gridNames := joinCells(func(i int) string { return fmt.Sprint(i/Side+1, "x", i%Side+1) })
	xyNames := joinCells(func(i int) string { return fmt.Sprint("x", i%Side, "y", i/Side) })

	cases := []struct{ name, text string }{
		{"Kaggle", kaggle},
		{"gzipped", compress(kaggle)},
		{"no header", labelFirst},
		{"label last", labelLast},
		{"OpenML", pixelNames + ",class\n" + labelLast},
		{"pandas", numbers + ",784\n" + labelLast},
		{"pandas with index", "," + numbers + ",label\n" + formatRows(expected, "N,P,L", formatInteger)},
		{"repeated header", "\ufeff" + replaceAll(kaggle, "\n26,", "\n"+kaggleHeader+"26,")},
		{"savetxt", replaceAll(formatRows(expected, "P,L.0e+00", newScaledFormat("%.18e", 0, 255)), ",", " ")},
		{"savetxt with header", "# " + replaceAll(kaggle, ",", " ")},
		{"decimal commas", replaceAll(formatRows(expected, "P,L", newScaledFormat("%.4f", 0, 1)), ",", ";", ".", ",")},
		{"tabs", replaceAll(kaggle, ",", "\t")},
		{"CRLF", replaceAll(kaggle, "\n", "\r\n")},
		{"CR", replaceAll(kaggle, "\n", "\r")},
		{"quoted", `"` + replaceAll(strings.TrimSpace(kaggle), ",", `","`, "\n", "\"\n\"") + `"`},
		{"spaces and capitals", strings.ToUpper(replaceAll(kaggle, ",", " , "))},
		{"title and empty rows", "My digits, 2026,,,\n\n" + replaceAll(kaggle, "\n", "\n,,,\n\n")},
		{"trailing separator", replaceAll(labelFirst, "\n", ",\n")},
		{"empty notes", "label," + pixelNames + ",note\n" + replaceAll(labelFirst, "\n", ",\n")},
		{"multiline notes", "label," + pixelNames + ",note\n" + replaceAll(labelFirst, "\n", ",\"a, \"\"b\"\"\nc\"\n")},
		{"grid names", "label," + gridNames + "\n" + labelFirst},
		{"grid names in text order", sortColumnsAsText("label," + gridNames + "\n" + labelFirst)},
		{"x before y", "label," + xyNames + "\n" + labelFirst},
		{"x before y in text order", sortColumnsAsText("label," + xyNames + "\n" + labelFirst)},
		{"V1 to V785 in text order", sortColumnsAsText("V1," + joinCells(func(i int) string { return fmt.Sprint("V", i+2) }) + "\n" + labelFirst)},
		{"names that R made from a row", "label," + renameDuplicates(expected.Images[0], "X") + "\n" + labelFirst},
	}
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			actual, err := decodeText("a.csv", c.text, ReadOptions{})
			assertSet(t, actual, err, expected)
		})
	}
}

func TestReadImagesIgnoresLabels(t *testing.T) {
	digits := newDigits(t, 12)
	cases := []struct{ name, header, template string }{
		{"no header", "", "P"},
		{"numeric header", joinCells(strconv.Itoa) + "\n", "P"},
		{"missing labels", pixelNames + ",class\n", "P,?"},
		{"index", "", "N,P"},
	}
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			stream := iotest.HalfReader(strings.NewReader(c.header + formatRows(digits, c.template, formatInteger)))
			actual, err := ReadImages(stream, "pipe", ReadOptions{})
			assertSet(t, actual, err, Set{Images: digits.Images})
		})
	}
}

func TestCSVDescription(t *testing.T) {
	digits := newDigits(t, 4)
	cases := []struct{ name, text, expected string }{
		{"no header", formatRows(digits, "P,L", formatInteger), "4 images, 4 classes from column 785, pixel range 0..255"},
		{"fold column", pixelNames + ",fold\n" + formatRows(digits, "P,1", formatInteger), `4 images, 1 class from column "fold", pixel range 0..255`},
		{
			"title and light background", "Digits\n" + kaggleHeader + formatRows(digits, "L,P", newScaledFormat("%.4f", 1, 0)),
			`4 images, 4 classes from column "label", pixel range 0..1, light background inverted, 1 row of text skipped (first: line 1)`,
		},
	}
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			set, err := decodeText("a.csv", c.text, ReadOptions{})
			if err != nil || set.Description != c.expected {
				t.Errorf("Description = %q, error %v, expected %q", set.Description, err, c.expected)
			}
		})
	}
}

func TestSubsetKeepsIDsNamesAndLines(t *testing.T) {
	digits := newDigits(t, 4) // 7, 2, 1, 0
	text := "Digits\r\nid," + kaggleHeader + "\n" + formatRows(digits, "50N,class L,P", formatInteger)
	set, err := decodeText("a.csv", text, ReadOptions{})
	if err != nil {
		t.Fatal(err)
	}
	subset := set.Select([]int{3, 1})
	actual := fmt.Sprintf("%v %v %q %s", subset.IDs, subset.Labels, subset.FormatLabel(subset.Labels[1]), subset.Locate(1))
	expected := `[503 501] [0 2] "class 2" a.csv: line 5`
	if actual != expected {
		t.Errorf("IDs, labels, name and location = %s, expected %s", actual, expected)
	}
}

func TestCSVErrors(t *testing.T) {
	digits := newDigits(t, 12)
	rows := formatRows(digits, "L,P", formatInteger)
	appendCell := func(cell string) string { return kaggleHeader + rows + "1,0," + cell + strings.Repeat(",0", Pixels-2) }
	var manyClasses strings.Builder
	for i := range MaxClasses + 2 {
		fmt.Fprintln(&manyClasses, min(i, MaxClasses), strings.Repeat(",0", Pixels))
	}
	compressed := compress(rows)

	cases := []struct{ name, text, expectedError string }{
		{"NaN", appendCell("NaN"), `a.csv: line 14, column 3: "NaN" is not a pixel`},
		{"empty cell", appendCell(""), `line 14, column 3: "" is not a pixel`},
		{"stray quote", appendCell(`1"`), `line 14, column 3: "1\"" is not a pixel`},
		{"unclosed quote", appendCell(`"1`), "line 14, column 3: a quote is not closed"},
		{"large outlier", appendCell("999"), "line 14: its pixels are in 0..999, but most images' are in 0..255"},
		{"negative outlier", appendCell("-999"), "line 14: its pixels are in -999..0"},
		{"outlier in -1..1", formatRows(digits, "L,P", newScaledFormat("%.2f", -1, 1)) + "1,-1,99" + strings.Repeat(",-1", Pixels-2), "line 13: its pixels are in -1..99"},
		{"outlier in 0..15", formatRows(digits, "L,P", newScaledFormat("%.0f", 0, 15)) + "1,0,999" + strings.Repeat(",0", Pixels-2), "line 13: its pixels are in 0..999"},
		{"mixed ranges", appendCell("0.5"), "line 14: its pixels are in 0..0.5"},
		{"fractional label", formatRows(digits, "P,L.5", formatInteger), `line 1, column 785: "7.5" is not a label`},
		{"missing label", kaggleHeader + formatRows(digits, "?,P", formatInteger), `line 2, column 1: "?" is not a label`},
		{"mistyped label", replaceAll(rows, "\n2,", "\n2x,"), `line 2, column 1: "2x" is not an integer`},
		{"short row", rows + "1,2", "line 13, column 3: the row has 2 values"},
		{"ambiguous label", formatRows(digits, "0,P", formatInteger), "cannot tell"},
		{"no labels", formatRows(digits, "P", formatInteger), "has no column of labels"},
		{"index", formatRows(digits, "N,P", formatInteger), "has no labels: column 1 identifies the rows"},
		{"identifiers", formatRows(newDigits(t, 70), "N7,P", formatInteger), "identifies the rows"},
		{"row renamed by pandas", "7," + renameDuplicates(digits.Images[0], "") + "\n" + rows, "line 1: pandas took this image for a header"},
		{"8×8", strings.Repeat("1,", 65), "has 65 columns"},
		{"two label columns", "class," + kaggleHeader, "both named as the label"},
		{"header alone", kaggleHeader, "holds no images"},
		{"too many classes", manyClasses.String(), "has 1001 different labels"},
		{"endless line", strings.Repeat("1", 1<<20), "far too long"},
		{"UTF-16", "\xff\xfel\x00a\x00", "UTF-8"},
		{"truncated gzip", compressed[:len(compressed)-20], "cut off"},
	}
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			_, err := decodeText("a.csv", c.text, ReadOptions{})
			assertError(t, err, c.expectedError)
		})
	}
}

func TestCSVAllocatesLittleBeyondItsPixels(t *testing.T) {
	if testing.Short() {
		t.Skip("the race detector, which runs with -short, changes what is allocated")
	}
	const imageCount = 20_000
	rows := strings.Repeat(formatRows(newDigits(t, 100), "L,P", formatInteger), imageCount/100)
	cases := []struct {
		name          string
		prefix        string
		expectedCount int
		maxAllocation uint64
	}{
		{"clean", kaggleHeader, imageCount, 2 * imageCount * Pixels},
		{"unclosed quote", kaggleHeader + `"`, 0, 2 << 20},
	}
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			var set Set
			stream := io.MultiReader(strings.NewReader(c.prefix), strings.NewReader(rows))
			allocated := measureAllocation(func() { set, _ = ReadImages(stream, "a.csv", ReadOptions{}) })
			if set.Len() != c.expectedCount || allocated > c.maxAllocation {
				t.Errorf("read %d images in %d bytes, expected %d in at most %d", set.Len(), allocated, c.expectedCount, c.maxAllocation)
			}
		})
	}
}

func BenchmarkReadCSV(b *testing.B) {
	text := kaggleHeader + formatRows(newDigits(b, 10_000), "L,P", formatInteger)
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		_, err := decodeText("a.csv", text, ReadOptions{})
		if err != nil {
			b.Fatal(err)
		}
	}
}

// A row is too long for a fuzzer to discover, so ~ stands for most of a row and ^ for most of a header.
func FuzzCSV(f *testing.F) {
	f.Add("label,a,b,^\n7,0,255,~\n")
	f.Add("title\r0.5,0,~,3\r0,0,~,\"4\"")
	expander := strings.NewReplacer("~", strings.Repeat("0,", Pixels-3)+"0", "^", strings.SplitN(pixelNames, ",", 3)[2])
	f.Fuzz(func(t *testing.T, text string) {
		set, err := decodeText("a.csv", expander.Replace(text), ReadOptions{})
		if err != nil {
			return
		}
		if set.Len() == 0 || len(set.Labels) != set.Len() || slices.ContainsFunc(set.Images, hasWrongSize) {
			t.Errorf("read %d images and %d labels, expected one label for each 784-byte image", set.Len(), len(set.Labels))
		}
	})
}
