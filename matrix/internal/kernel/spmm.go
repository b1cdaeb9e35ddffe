package kernel

// A BCSR is a block compressed sparse row index, with blocks of 2×1 elements.
// For each pair of rows, it lists the columns in which either is not 0. Pairing
// lets one load of a row of b serve two rows of c.
type BCSR struct {
	Pairs []RowPair

	// Entries holds those of one pair after another, and then at least one of padding.
	// An entry is column<<16 | lower row's byte<<8 | upper row's byte.
	Entries []uint32

	// A byte is an index into 256 Values. After each pair, those move on by ValueStride
	// for each entry: by 0 if all pairs share a table, or by 2 if each has its own.
	Values      []float64
	ValueStride int
}

// A RowPair is any two rows, with at least one entry. A row that has no partner
// is both Upper and Lower, and its lower bytes are 0.
type RowPair struct {
	Upper, Lower, EntryCount uint16
}

// ListEntries writes an entry for each column where upper or lower is not 0, and
// returns their number. It may overwrite as many entries as there are columns.
func ListEntries(entries []uint32, upper, lower []byte) int {
	entries = entries[:len(upper)]
	lower = lower[:len(upper)]
	start, count := listEntriesInVectors(entries, upper, lower)
	// Branchless, to avoid a misprediction at each edge of each stroke: every
	// entry is written, and count moves on only past those that are not 0.
	for j := start; j < len(upper); j++ {
		pair := uint32(upper[j]) | uint32(lower[j])<<8
		entries[count] = uint32(j)<<16 | pair
		count += int((pair + 0xffff) >> 16)
	}
	return count
}

// An spmmPanel is c += a·b for a sparse a, where a row of c fits in registers.
type spmmPanel struct {
	c, b                   []float64
	a                      BCSR
	cols                   int
	cRowStride, bRowStride int
}

// SpMM adds a·b to c: a row of c gains those rows of b that a's non-zero
// elements select, each times its element.
// The rows of b and c must be contiguous, and at most Active.SpMMCols long.
func SpMM(c View, a BCSR, b View) {
	if len(a.Pairs) == 0 {
		return
	}
	s := spmmPanel{c: c.Data, b: b.Data, a: a, cols: c.Cols, cRowStride: c.RowStride, bRowStride: b.RowStride}
	s.run()
}

// runGo keeps 2×4 sums in scalar registers.
func (s *spmmPanel) runGo() {
	entries := s.a.Entries
	valueOffset := 0
	for _, pair := range s.a.Pairs {
		values := (*[256]float64)(s.a.Values[valueOffset:])
		var upper0, upper1, upper2, upper3, lower0, lower1, lower2, lower3 float64
		for _, entry := range entries[:pair.EntryCount] {
			upper := values[byte(entry)]
			lower := values[byte(entry>>8)]
			b := (*[4]float64)(s.b[int(entry>>16)*s.bRowStride:])
			upper0 += upper * b[0]
			lower0 += lower * b[0]
			upper1 += upper * b[1]
			lower1 += lower * b[1]
			upper2 += upper * b[2]
			lower2 += lower * b[2]
			upper3 += upper * b[3]
			lower3 += lower * b[3]
		}
		entries = entries[pair.EntryCount:]
		valueOffset += s.a.ValueStride * int(pair.EntryCount)
		s.addToRow(int(pair.Upper), [4]float64{upper0, upper1, upper2, upper3})
		s.addToRow(int(pair.Lower), [4]float64{lower0, lower1, lower2, lower3})
	}
}

func (s *spmmPanel) addToRow(i int, sums [4]float64) {
	c := s.c[i*s.cRowStride:][:s.cols]
	for j := range c {
		c[j] += sums[j]
	}
}
