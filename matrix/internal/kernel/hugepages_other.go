//go:build !linux

package kernel

func adviseHugePages([]float64) {}
