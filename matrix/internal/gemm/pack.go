package gemm

import "digitnet/matrix/internal/kernel"

// packPanels returns a copy of b for kernel.GEMM. Each micropanel, NR columns
// wide, lies after the last, so the microkernel reads the copy sequentially.
func packPanels(buffer *kernel.Buffer, b kernel.View) kernel.View {
	width := min(kernel.Active.NR, kernel.ChooseRowStride(b.Cols))
	data := buffer.GetView(kernel.CeilDiv(b.Cols, width)*b.Rows, width).Data
	for j := 0; j < b.Cols; j += width {
		panel := b.ColRange(j, min(j+width, b.Cols))
		kernel.CopyView(kernel.View{Data: data[j*b.Rows:], Rows: b.Rows, Cols: panel.Cols, RowStride: width, ColStride: 1}, panel)
	}
	return kernel.View{Data: data, Rows: b.Rows, Cols: b.Cols, RowStride: width, ColStride: b.Rows}
}
