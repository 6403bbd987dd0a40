// Package credentials keeps this user's agent tokens, each with its server,
// and chooses the one that a command uses.
package credentials

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/natefinch/atomic"

	"planroom/internal/agent/client"
)

// Credential is an agent token, and the one server that it may be sent to.
// Each has a file of its own, so that two commands never rewrite the same one.
type Credential struct {
	Server  string    `json:"server"`
	Token   string    `json:"token"`
	SavedAt time.Time `json:"saved_at"`
	// Local marks the one that `up` left, which is of use only while that runs.
	Local bool `json:"local,omitempty"`
}

// SaveLocal leaves the agent token of `up` for `review`, in place of an earlier one.
func SaveLocal(server, token string) error {
	return Credential{Server: server, Token: token, Local: true}.Save()
}

// Dir returns the folder that tokens are saved in, which may not exist yet.
func Dir() (string, error) {
	config, err := os.UserConfigDir()
	if err != nil {
		return "", fmt.Errorf("there is nowhere to keep a token: %w", err)
	}
	return filepath.Join(config, "planroom", "credentials"), nil
}

// Save stores c where only this user can read it, in place of an earlier one for its server.
func (c Credential) Save() error {
	dir, err := Dir()
	if err != nil {
		return err
	}
	if c.Server, err = client.ServerURL(c.Server); err != nil {
		return err
	}
	c.SavedAt = time.Now().UTC()
	data, err := json.MarshalIndent(c, "", "  ")
	if err != nil {
		return err
	}
	name := "local"
	if !c.Local {
		name = fmt.Sprintf("%.8x", sha256.Sum256([]byte(c.Server)))
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return fmt.Errorf("save the token: %w", err)
	}
	// A new file is private from the start. One that is replaced keeps its mode.
	path := filepath.Join(dir, name+".json")
	if err := os.Chmod(path, 0o600); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("save the token: %w", err)
	}
	if err := atomic.WriteFile(path, bytes.NewReader(append(data, '\n'))); err != nil {
		return fmt.Errorf("save the token: %w", err)
	}
	return nil
}

// list returns the saved credentials for a server, or all if it is empty, the latest first.
func list(server string) ([]Credential, error) {
	dir, err := Dir()
	if err != nil {
		return nil, nil // nothing can have been saved
	}
	entries, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("read the saved tokens: %w", err)
	}
	var saved []Credential
	for _, entry := range entries {
		if filepath.Ext(entry.Name()) != ".json" {
			continue
		}
		path := filepath.Join(dir, entry.Name())
		data, err := os.ReadFile(path)
		if err != nil {
			return nil, fmt.Errorf("read a saved token: %w", err)
		}
		var c Credential
		if json.Unmarshal(data, &c) != nil || c.Server == "" || c.Token == "" {
			return nil, fmt.Errorf("%s is damaged; delete it, and run `planroom login` or `planroom up` again", path)
		}
		if server == "" || c.Server == server {
			saved = append(saved, c)
		}
	}
	slices.SortFunc(saved, func(a, b Credential) int { return b.SavedAt.Compare(a.SavedAt) })
	return saved, nil
}
