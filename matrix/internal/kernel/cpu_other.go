//go:build !(amd64 || arm64) || purego

package kernel

func detectVectorISAs() []*ISA { return nil }

func (p *micropanel) run() { p.runGo() }
func (s *spmmPanel) run()  { s.runGo() }

// Run applies the operation.
func (e *Elementwise) Run() { e.runGo() }

// AddRowDots does what addRowDotsGo does.
func AddRowDots(dst, x, y *View) { addRowDotsGo(dst, x, y) }

// AddScaledRows does what addScaledRowsGo does.
func AddScaledRows(c, x, b *View) { addScaledRowsGo(c, x, b) }

func transpose(dst, src *View) { transposeGo(dst, src) }

func listEntriesInVectors([]uint32, []byte, []byte) (columnCount, entryCount int) { return 0, 0 }
