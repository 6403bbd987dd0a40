package tools

import (
	"context"
	"errors"
	"io/fs"
	"path"
	"path/filepath"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"planroom/internal/agent/fspath"
)

// maxNames is how many paths one search returns. The model is told if there were more.
const maxNames = 500

type patternArguments struct {
	Pattern string `json:"pattern"`
}

func glob() Tool {
	return define(Tool{
		Name: "glob", Effect: Reads,
		Description: "List the workspace's files whose paths match a pattern. It leaves out .git and what git ignores.",
	}, prepareGlob,
		parameter{name: "pattern", kind: "string", description: "Such as src/**/*.{js,ts}. A * stays within one folder, and ** spans any number."},
	)
}

func prepareGlob(env Env, args patternArguments) (Action, error) {
	pattern := args.Pattern
	for _, workspace := range []string{env.Workspace, fspath.Resolve(env.Workspace)} {
		if path.IsAbs(pattern) {
			pattern = strings.TrimPrefix(pattern, filepath.ToSlash(workspace)+"/")
		}
	}
	switch pattern = path.Clean(pattern); {
	case pattern == "." || len(pattern) > maxPath || !doublestar.ValidatePattern(pattern):
		return Action{}, errors.New("pattern is not a valid glob; write it like **/*.go, and close every [ and {")
	case !fs.ValidPath(pattern):
		return Action{}, errors.New("pattern leads outside the workspace; write it relative to the workspace")
	}
	base, _ := doublestar.SplitPattern(pattern)
	return Action{Run: func(ctx context.Context) (string, error) {
		s := &search{limit: maxNames}
		s.enters = func(dir string) bool { return fspath.Within(dir, base) || fspath.Within(base, dir) }
		s.visit = func(name string, _ fs.DirEntry) {
			if doublestar.MatchUnvalidated(pattern, name) {
				s.add(name)
			}
		}
		return s.run(ctx, env)
	}}, nil
}
