package fetch

import (
	"os"
	"sync"
)

const spillBlock = 256 << 10

// spillFile holds the bodies that found no memory, in blocks of one temporary file, so that any
// number of them costs one descriptor. The file exists only while a block is in use.
type spillFile struct {
	dir string

	mu       sync.Mutex
	file     *os.File
	unlinked bool
	blocks   int64
	unused   []int64 // offsets
}

func (s *spillFile) take() (*os.File, int64, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.file == nil {
		file, err := os.CreateTemp(s.dir, "grcrawler-bodies-")
		if err != nil {
			return nil, 0, err
		}
		// Where an open file can be removed, even a kill leaves nothing behind.
		s.file, s.unlinked = file, os.Remove(file.Name()) == nil
	}
	if n := len(s.unused); n > 0 {
		offset := s.unused[n-1]
		s.unused = s.unused[:n-1]
		return s.file, offset, nil
	}
	s.blocks++
	return s.file, (s.blocks - 1) * spillBlock, nil
}

func (s *spillFile) giveBack(offsets []int64) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.unused = append(s.unused, offsets...)
	if s.file != nil && int64(len(s.unused)) == s.blocks {
		s.file.Close()
		if !s.unlinked {
			os.Remove(s.file.Name())
		}
		s.file, s.blocks, s.unused = nil, 0, nil
	}
}

// spilled is one body in a spillFile.
type spilled struct {
	file    *spillFile
	handle  *os.File
	offsets []int64
	size    int64
}

func (b *spilled) Write(p []byte) (written int, err error) {
	for written < len(p) {
		used := b.size % spillBlock
		if used == 0 {
			handle, offset, err := b.file.take()
			if err != nil {
				return written, &Error{Kind: Local, Sent: true, Err: err}
			}
			b.handle, b.offsets = handle, append(b.offsets, offset)
		}
		part := p[written:min(len(p), written+int(spillBlock-used))]
		if _, err := b.handle.WriteAt(part, b.offsets[len(b.offsets)-1]+used); err != nil {
			return written, &Error{Kind: Local, Sent: true, Err: err}
		}
		written += len(part)
		b.size += int64(len(part))
	}
	return written, nil
}

// readInto fills p, which has the body's size.
func (b *spilled) readInto(p []byte) error {
	for _, offset := range b.offsets {
		n, err := b.handle.ReadAt(p[:min(len(p), spillBlock)], offset)
		if err != nil {
			return &Error{Kind: Local, Sent: true, Err: err}
		}
		p = p[n:]
	}
	return nil
}

func (b *spilled) free() { b.file.giveBack(b.offsets) }
