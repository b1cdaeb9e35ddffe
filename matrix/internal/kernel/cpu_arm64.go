//go:build !purego

package kernel

var neon = &ISA{Name: "NEON", Lanes: 2, MR: 6, NR: 8, KC: 256, NC: 256, SpMMCols: 16}

// Every arm64 CPU has NEON.
func detectVectorISAs() []*ISA { return []*ISA{neon} }

func (p *micropanel) run() {
	if Active == neon {
		gemmNEON(p)
	} else {
		p.runGo()
	}
}

func (s *spmmPanel) run() {
	if Active == neon {
		spmmNEON(s)
	} else {
		s.runGo()
	}
}

// Run applies the operation.
func (e *Elementwise) Run() {
	if Active == neon {
		elementwiseNEON(e)
	} else {
		e.runGo()
	}
}

// AddRowDots does what addRowDotsGo does.
func AddRowDots(dst, x, y *View) {
	if Active == neon {
		addRowDotsNEON(dst, x, y)
	} else {
		addRowDotsGo(dst, x, y)
	}
}

// AddScaledRows does what addScaledRowsGo does.
func AddScaledRows(c, x, b *View) { addScaledRowsGo(c, x, b) }

func transpose(dst, src *View) { transposeGo(dst, src) }

func listEntriesInVectors([]uint32, []byte, []byte) (columnCount, entryCount int) { return 0, 0 }

//go:noescape
func gemmNEON(p *micropanel)

//go:noescape
func spmmNEON(s *spmmPanel)

//go:noescape
func elementwiseNEON(e *Elementwise)

//go:noescape
func addRowDotsNEON(dst, x, y *View)
