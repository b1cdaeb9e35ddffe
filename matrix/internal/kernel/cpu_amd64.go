//go:build !purego

package kernel

var (
	avx512 = &ISA{Name: "AVX-512", Lanes: 8, MR: 6, NR: 32, KC: 256, NC: 256, SpMMCols: 32, HasDotKernel: true}
	avx2   = &ISA{Name: "AVX2", Lanes: 4, MR: 6, NR: 8, KC: 384, NC: 512, SpMMCols: 26, HasDotKernel: true}
)

// detectVectorISAs asks the CPU which instructions it has, and the operating system
// which registers it saves.
func detectVectorISAs() []*ISA {
	const (
		fma, osxsave, avx          = 1 << 12, 1 << 27, 1 << 28 // leaf 1, ECX
		avx2Bit, avx512f, avx512dq = 1 << 5, 1 << 16, 1 << 17  // leaf 7, EBX
		ymmSaved, zmmSaved         = 0x06, 0xe6                // XCR0
	)
	has := func(bits, required uint32) bool { return bits&required == required }
	leaves, _, _ := cpuid(0)
	_, _, basic := cpuid(1)
	_, extended, _ := cpuid(7)
	switch {
	case leaves < 7 || !has(basic, fma|osxsave|avx) || !has(extended, avx2Bit) || !has(xcr0(), ymmSaved):
		return nil
	case has(extended, avx512f|avx512dq) && has(xcr0(), zmmSaved):
		return []*ISA{avx512, avx2}
	}
	return []*ISA{avx2}
}

func (p *micropanel) run() {
	switch Active {
	case avx512:
		gemmAVX512(p)
	case avx2:
		gemmAVX2(p)
	default:
		p.runGo()
	}
}

func (s *spmmPanel) run() {
	switch Active {
	case avx512:
		spmmAVX512(s)
	case avx2:
		spmmAVX2(s)
	default:
		s.runGo()
	}
}

// Run applies the operation.
func (e *Elementwise) Run() {
	switch Active {
	case avx512:
		elementwiseAVX512(e)
	case avx2:
		elementwiseAVX2(e)
	default:
		e.runGo()
	}
}

// AddRowDots does what addRowDotsGo does.
func AddRowDots(dst, x, y *View) {
	switch {
	case Active == portable:
		addRowDotsGo(dst, x, y)
	case x.Cols <= 4 && dst.RowStride == 1 && y.RowStride == 0 && y.ColStride == 1:
		addShortRowDotsAVX2(dst, x, y)
	case Active == avx512:
		addRowDotsAVX512(dst, x, y)
	default:
		addRowDotsAVX2(dst, x, y)
	}
}

// AddScaledRows does what addScaledRowsGo does.
func AddScaledRows(c, x, b *View) {
	switch Active {
	case avx512:
		addScaledRowsAVX512(c, x, b)
	case avx2:
		addScaledRowsAVX2(c, x, b)
	default:
		addScaledRowsGo(c, x, b)
	}
}

// transpose does what transposeGo does.
func transpose(dst, src *View) {
	if Active == portable || dst.Cols < 4 || src.RowStride != 1 {
		transposeGo(dst, src)
	} else {
		transposeAVX2(dst, src)
	}
}

// listEntriesInVectors does the first columnCount columns of ListEntries.
func listEntriesInVectors(entries []uint32, upper, lower []byte) (columnCount, entryCount int) {
	columnCount = len(upper) / 8 * 8
	if Active == portable || columnCount == 0 {
		return 0, 0
	}
	return columnCount, listEntriesAVX2(&entries[0], &upper[0], &lower[0], columnCount)
}

// compressTable lists the set bits of each byte. It stands in for the compress
// instruction that AVX2 lacks.
//
//lint:ignore U1000 only the assembly reads it
var compressTable = func() (table [256][8]uint8) {
	for mask := range table {
		lanes := table[mask][:0]
		for lane := range uint8(8) {
			if mask>>lane&1 != 0 {
				lanes = append(lanes, lane)
			}
		}
	}
	return table
}()

func cpuid(leaf uint32) (eax, ebx, ecx uint32)
func xcr0() uint32

//go:noescape
func gemmAVX512(p *micropanel)

//go:noescape
func gemmAVX2(p *micropanel)

//go:noescape
func spmmAVX512(s *spmmPanel)

//go:noescape
func spmmAVX2(s *spmmPanel)

//go:noescape
func elementwiseAVX512(e *Elementwise)

//go:noescape
func elementwiseAVX2(e *Elementwise)

//go:noescape
func addRowDotsAVX512(dst, x, y *View)

//go:noescape
func addRowDotsAVX2(dst, x, y *View)

//go:noescape
func transposeAVX2(dst, src *View)

//go:noescape
func listEntriesAVX2(entries *uint32, upper, lower *byte, columnCount int) int

//go:noescape
func addShortRowDotsAVX2(dst, x, y *View)

//go:noescape
func addScaledRowsAVX2(c, x, b *View)

//go:noescape
func addScaledRowsAVX512(c, x, b *View)
