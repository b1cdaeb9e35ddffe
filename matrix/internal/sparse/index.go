package sparse

import (
	"slices"
	"sync"

	"digitnet/matrix/internal/kernel"
)

// Each tile of a matrix has its own index. A tile has so few columns that the
// rows of b which they select stay in the L1 cache.
const maxTileRows, maxTileCols = 1024, 136

// A scratch is the temporary memory of building an index.
type scratch struct {
	rows       [][]byte // of the tile
	unpaired   [maxTileRows]uint16
	signatures [maxTileRows]signature // of the unpaired rows
	pairs      []kernel.RowPair
	entries    []uint32
	sink       byte // keeps the compiler from removing the loads of prefetch
	transposed [maxTileRows][maxTileCols]byte
}

var scratchPool = sync.Pool{New: func() any { return new(scratch) }}

// prefetch reads a byte of each cache line. In so short a loop, the cache misses overlap.
func (s *scratch) prefetch(rows [][]byte) {
	var sum byte
	for _, row := range rows {
		for j := 0; j < len(row); j += 8 * kernel.CacheLine {
			sum += row[j]
		}
	}
	s.sink = sum
}

// buildIndices cuts m into tiles, and builds the index of each.
func (m *Matrix) buildIndices(s *scratch) {
	if m.Rows == 0 || m.Cols == 0 {
		return
	}
	m.tiles = kernel.Partition{
		Rows:      m.Rows,
		Cols:      m.Cols,
		BlockRows: kernel.BalanceBlockSize(m.Rows, maxTileRows, 8),
		BlockCols: kernel.BalanceBlockSize(m.Cols, maxTileCols, 8),
	}
	m.indices = make([]kernel.BCSR, m.tiles.CountBlocks())
	for n := range m.indices {
		s.loadTile(m, m.tiles.GetBlock(n))
		s.pairRows()
		s.listEntries()
		s.entries = append(s.entries, 0) // the padding
		m.indices[n] = kernel.BCSR{Pairs: slices.Clone(s.pairs), Entries: slices.Clone(s.entries), Values: m.values[:]}
	}
}

// loadTile sets s.rows to the bytes of a tile.
func (s *scratch) loadTile(m *Matrix, tile kernel.Block) {
	s.rows = s.rows[:0]
	if !m.isTransposed {
		for _, row := range m.bytes[tile.Top:tile.Bottom] {
			s.rows = append(s.rows, row[tile.Left:tile.Right])
		}
		return
	}
	transposed := s.transposed[:tile.Bottom-tile.Top]
	transposeBytes(transposed, m.bytes[tile.Left:tile.Right], tile.Top)
	for i := range transposed {
		s.rows = append(s.rows, transposed[i][:tile.Right-tile.Left])
	}
}

// listEntries sets s.entries to the entries of s.pairs, and counts those of each.
func (s *scratch) listEntries() {
	s.entries = s.entries[:0]
	for i := range s.pairs {
		pair := &s.pairs[i]
		upper := s.rows[pair.Upper]
		lower := s.rows[pair.Lower]
		if pair.Lower == pair.Upper {
			lower = zeroRow[:]
		}
		start := len(s.entries)
		s.entries = slices.Grow(s.entries, len(upper))
		count := kernel.ListEntries(s.entries[start:], upper, lower)
		s.entries = s.entries[:start+count]
		pair.EntryCount = uint16(count)
	}
}

var zeroRow [maxTileCols]byte
