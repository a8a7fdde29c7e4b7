package main

import (
	"os"
	"syscall"
)

// peakMB is a process's largest resident size, in millions of bytes.
func peakMB(state *os.ProcessState) float64 {
	return float64(state.SysUsage().(*syscall.Rusage).Maxrss) * 1024 / 1e6
}
