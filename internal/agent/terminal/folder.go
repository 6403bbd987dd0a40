package terminal

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"github.com/gofrs/flock"
	"github.com/natefinch/atomic"
)

const (
	lockRetry = 5 * time.Millisecond
	// keepFor is how long a conversation's folder outlasts its last event.
	keepFor   = 30 * 24 * time.Hour
	stateFile = "state.json"
)

// Folder holds the files of one conversation.
type Folder string

// FolderOf returns the folder in dir for the conversation that the agent knows by an id.
func FolderOf(dir, conversationID string) Folder {
	return Folder(filepath.Join(dir, Digest([]byte(conversationID))))
}

// Digest shortens data to something fit for a file's name.
func Digest(data []byte) string {
	sum := sha256.Sum256(data)
	return fmt.Sprintf("%x", sum[:16])
}

// Path returns that of a file in the folder.
func (f Folder) Path(name string) string { return filepath.Join(string(f), name) }

// HasState reports whether the conversation has planned. In doubt, it has.
func (f Folder) HasState() bool {
	_, err := os.Stat(f.Path(stateFile))
	return !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, syscall.ENOTDIR)
}

// Lock waits for the other hooks of the conversation. The system frees the lock of one that is killed.
func (f Folder) Lock(ctx context.Context) (*flock.Flock, error) {
	lock := flock.New(f.Path("lock"))
	err := os.MkdirAll(string(f), 0o700)
	if err == nil {
		_, err = lock.TryLockContext(ctx, lockRetry)
	}
	if err != nil {
		return nil, fmt.Errorf("lock the conversation's state: %w", err)
	}
	return lock, nil
}

// State is what one run of a hook leaves for the next, as JSON.
type State interface {
	// Sound reports whether a state that was read can be acted on.
	Sound() bool
}

// Load reads the stored state into s, and reports whether there was one.
func (f Folder) Load(s State) (found bool, err error) {
	path := f.Path(stateFile)
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	if err != nil {
		return false, fmt.Errorf("read the conversation's state: %w", err)
	}
	if json.Unmarshal(data, s) != nil || !s.Sound() {
		return false, fmt.Errorf("%s is damaged; start a new conversation with /clear", path)
	}
	return true, nil
}

// Save replaces the stored state, whole or not at all.
func (f Folder) Save(s State) error {
	data, err := json.Marshal(s)
	if err == nil {
		err = atomic.WriteFile(f.Path(stateFile), bytes.NewReader(data))
	}
	if err != nil {
		return fmt.Errorf("save the conversation's state: %w", err)
	}
	return nil
}

// KeepPrompt holds the latest prompt of a conversation that has not planned.
func (f Folder) KeepPrompt(prompt string) error {
	if err := os.MkdirAll(string(f), 0o700); err != nil {
		return err
	}
	return os.WriteFile(f.Path("prompt"), []byte(prompt), 0o600)
}

// TakePrompt returns the prompt that was kept, if any, and forgets it.
func (f Folder) TakePrompt() string {
	prompt, _ := os.ReadFile(f.Path("prompt")) // there may be none
	_ = os.Remove(f.Path("prompt"))
	return strings.ToValidUTF8(string(prompt), "")
}

// Discard removes the folder, and those of conversations long forgotten. What
// cannot be removed is tried again the next time.
func (f Folder) Discard() {
	_ = os.RemoveAll(string(f))
	dir := filepath.Dir(string(f))
	others, _ := os.ReadDir(dir)
	for _, other := range others {
		if info, err := other.Info(); err == nil && time.Since(info.ModTime()) > keepFor {
			_ = os.RemoveAll(filepath.Join(dir, other.Name()))
		}
	}
}
