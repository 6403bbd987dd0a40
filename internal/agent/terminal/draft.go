package terminal

import (
	"fmt"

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
	plan, err := textfile.ReadFile(path, planmode.MaxPlan)
	if err != nil {
		return Draft{}, fmt.Errorf("%s: %w", path, err)
	}
	return Draft{Plan: plan, Path: path}, nil
}
