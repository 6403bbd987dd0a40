package terminal

import (
	"bufio"
	"io"
	"iter"
	"os"
)

// Lines yields the whole lines of a transcript after an offset, each with the
// offset of its end. What cannot be read is passed over.
func Lines(path string, offset int64) iter.Seq2[[]byte, int64] {
	return func(yield func([]byte, int64) bool) {
		file, err := os.Open(path)
		if err != nil {
			return
		}
		defer func() { _ = file.Close() }()
		if _, err := file.Seek(offset, io.SeekStart); err != nil {
			return
		}
		for reader := bufio.NewReader(file); ; {
			line, err := reader.ReadBytes('\n')
			if err != nil {
				return
			}
			if offset += int64(len(line)); !yield(line, offset) {
				return
			}
		}
	}
}

func sizeOf(path string) int64 {
	info, err := os.Stat(path)
	if err != nil {
		return 0
	}
	return info.Size()
}
