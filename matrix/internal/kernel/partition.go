package kernel

// A Partition cuts a matrix into blocks, which are numbered row by row.
// The last block of each row and of each column may be smaller.
type Partition struct {
	Rows, Cols           int
	BlockRows, BlockCols int
}

// A Block is rows Top to Bottom-1 of columns Left to Right-1.
type Block struct{ Top, Bottom, Left, Right int }

// CountBlocks returns the number of blocks.
func (p *Partition) CountBlocks() int {
	return CeilDiv(p.Rows, p.BlockRows) * CeilDiv(p.Cols, p.BlockCols)
}

// GetBlock returns the block with the given number.
func (p *Partition) GetBlock(number int) Block {
	blocksPerRow := CeilDiv(p.Cols, p.BlockCols)
	top := number / blocksPerRow * p.BlockRows
	left := number % blocksPerRow * p.BlockCols
	return Block{Top: top, Bottom: min(top+p.BlockRows, p.Rows), Left: left, Right: min(left+p.BlockCols, p.Cols)}
}

// BalanceBlockSize returns a size, of about limit at most, that cuts n into nearly
// equal blocks. It is a multiple of unit, unless one block holds everything.
func BalanceBlockSize(n, limit, unit int) int {
	if n <= limit {
		return n
	}
	return RoundUp(CeilDiv(n, CeilDiv(n, limit)), unit)
}
