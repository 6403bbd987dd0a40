package terminal

import (
	"fmt"
	"os"

	"planroom/internal/textfile"
	"planroom/planmode"
)

// Draft is a plan as the model wrote it.
type Draft struct {
	Plan string `json:"plan"`
	// Path is that of its file, if it has one.
	Path string `json:"planFilePath,omitempty"`
}

// ReadDraft reads a plan that an agent has left in a file.
func ReadDraft(path string) (Draft, error) {
	file, err := os.Open(path)
	if err != nil {
		return Draft{}, err
	}
	defer func() { _ = file.Close() }()
	plan, err := textfile.Read(file, planmode.MaxPlan)
	if err != nil {
		return Draft{}, fmt.Errorf("%s: %w", path, err)
	}
	return Draft{Plan: plan, Path: path}, nil
}
