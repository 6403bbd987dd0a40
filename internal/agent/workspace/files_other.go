//go:build !unix

package workspace

import (
	"errors"
	"io/fs"
	"os"
)

const readWithoutWaiting = os.O_RDONLY

// Without a ctime, an edit could pass unseen.
var errNoChangeTime = errors.New("snapshots need Linux or macOS")

func list(string) ([]item, error)   { return nil, errNoChangeTime }
func statOf(*os.File) (stat, error) { return stat{}, errNoChangeTime }
func isMine(fs.FileInfo) bool       { return true }
func basicStat(fs.FileInfo) stat    { return stat{} }
func isWritable(string) bool        { return false }
func hasOneName(fs.FileInfo) bool   { return false }
