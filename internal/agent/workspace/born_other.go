//go:build !linux

package workspace

import "time"

// born cannot tell when a file was made. macOS records that, but moves it back
// with the file's mtime, so whatever came out of an archive would seem old.
func born(string) (at time.Time, known bool) { return time.Time{}, false }
