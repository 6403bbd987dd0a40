package settings

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
)

// Agent says where a program keeps its hooks, and which of them Planroom needs.
type Agent struct {
	// Name is for people. Command is the program's own, and the word after `planroom hook`.
	Name, Command string
	// Folder is in a project, and in the home folder unless FolderVariable moves that one.
	Folder, FolderVariable string
	// ProjectFile takes the hooks for a project, and UserFile those for all. SharedFile, if
	// there is one, is for all who work on a project, and never takes them: a hook names
	// a program on this machine, and one that cannot be run blocks every tool.
	ProjectFile, SharedFile, UserFile string
	// ReadsMarks says that it loads a file that begins with a byte order mark.
	ReadsMarks bool
	// Members, if any, are all that it admits at the top of a file.
	Members []string
	// HasFeatures says that `features list` shows whether its hooks are turned on.
	HasFeatures bool
	// Since is the earliest version that is known to refuse a tool when its hook fails.
	Since string
	// Advice is what else a person must know or do, once the hooks are added.
	Advice string
	// Entries all run the same command. No two are for the same event.
	Entries []Entry
}

// Entry is one hook in an agent's settings.
type Entry struct {
	Event string
	// Timeout is in seconds.
	Timeout int
	// OnFailure is "block" where a hook that is killed, missing or late must not count as consent.
	OnFailure string
	// StatusMessage is shown beside the spinner while the hook runs.
	StatusMessage string
	// WholeContext lifts the agent's limit on what the hook tells the model.
	WholeContext bool
}

// Path returns the file that takes the hooks: the user's, or that of the project in the current folder.
func (a Agent) Path(user bool) (string, error) {
	if !user {
		return filepath.Abs(filepath.Join(a.Folder, a.ProjectFile))
	}
	return userPath(a.Name, a.FolderVariable, os.UserHomeDir, a.Folder, a.UserFile)
}

// userPath returns a program's file in the folder that a variable names, or else in its usual folder under root.
func userPath(program, variable string, root func() (string, error), folder, file string) (string, error) {
	if dir := os.Getenv(variable); dir != "" {
		return filepath.Abs(filepath.Join(dir, file))
	}
	top, err := root()
	if err != nil {
		return "", fmt.Errorf("find %s's settings: %w", program, err)
	}
	return filepath.Join(top, folder, file), nil
}

// InForce returns the user's and the current project's files, as far as they can be found.
func (a Agent) InForce() (paths []string) {
	if project, err := a.Path(false); err == nil {
		paths = append(paths, project)
		if a.SharedFile != "" {
			paths = append(paths, filepath.Join(filepath.Dir(project), a.SharedFile))
		}
	}
	if user, err := a.Path(true); err == nil {
		paths = append(paths, user)
	}
	return slices.Compact(paths) // in the home folder, the last two are one
}
