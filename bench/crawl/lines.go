package main

import (
	"bufio"
	"os"
)

// eachLine reads a file in little memory, which matters because a child's peak
// is reported as no lower than this process's own.
func eachLine(path string, use func([]byte)) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	lines := bufio.NewScanner(file)
	for lines.Buffer(nil, 64<<20); lines.Scan(); {
		use(lines.Bytes())
	}
	return lines.Err()
}
