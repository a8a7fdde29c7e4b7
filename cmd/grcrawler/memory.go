package main

import (
	"os"
	"runtime/debug"
)

// collectSooner lets the heap of a crawl grow by half between collections,
// where Go would let it double. The operator's GOGC wins.
func collectSooner() {
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(50)
	}
}
