package acp

import (
	"path/filepath"
	"regexp"
	"slices"

	sdk "github.com/coder/acp-go-sdk"

	"planroom/internal/agent/fspath"
)

// nowhere is a diff's name for a file before it is made, or after it is deleted.
const nowhere = "/dev/null"

// diffSource finds the file that a diff of Copilot CLI's starts from. Nothing else names the source of its move.
var diffSource = regexp.MustCompile(`(?m)^--- a(/.+)$`)

func (t *tool) diffs() (diffs []*sdk.ToolCallContentDiff) {
	for _, c := range t.content {
		if c.Diff != nil {
			diffs = append(diffs, c.Diff)
		}
	}
	return diffs
}

// files returns each file that the call names, once. Both ends of a move are among them.
func (t *tool) files() []string {
	named := []string{t.field("file_path"), t.field("filePath"), t.field("fileName"), t.field("path")}
	if source := diffSource.FindStringSubmatch(t.field("diff")); source != nil && source[1] != nowhere && t.field("fileName") != "" {
		named = append(named, source[1])
	}
	for _, l := range t.locations {
		named = append(named, l.Path)
	}
	for _, d := range t.diffs() {
		named = append(named, d.Path)
	}
	slices.Sort(named)
	return slices.DeleteFunc(slices.Compact(named), func(name string) bool { return name == "" })
}

// edited returns the call's files, if changing them is all it does and none can be missing from them.
func (t *tool) edited() []string {
	files := t.files()
	// OpenCode's patch names its files only in its text, or in a list of its own.
	opaque := t.input["command"] != nil || t.input["patchText"] != nil || t.input["files"] != nil
	if !t.changesFiles() || opaque || t.kind == sdk.ToolKindMove && len(files) < 2 {
		return nil
	}
	return files
}

// paths returns where each of the call's files really is.
func (t *tool) paths(workspace string) []string {
	paths := t.files()
	for i, path := range paths {
		if !filepath.IsAbs(path) {
			path = filepath.Join(workspace, path)
		}
		paths[i] = fspath.Resolve(path)
	}
	return paths
}

// lacksDiffs reports whether an edit has diffs for fewer files than it changes. Since a move
// has its source as the location and its target in the diff, that target is then unknown.
func (t *tool) lacksDiffs() bool {
	shown := map[string]bool{}
	for _, d := range t.diffs() {
		shown[d.Path] = true
	}
	return t.changesFiles() && len(shown) < max(len(t.locations), 1)
}
