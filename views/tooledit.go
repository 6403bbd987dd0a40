package views

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"
)

// members are those of a JSON object.
type members map[string]json.RawMessage

// text returns the first of the named members that is a string, and its name.
func (m members) text(names ...string) (name, text string) {
	for _, name := range names {
		if strings.HasPrefix(string(m[name]), `"`) && json.Unmarshal(m[name], &text) == nil {
			return name, text
		}
	}
	return "", ""
}

func (m members) path() string {
	_, path := m.text("file_path", "filePath", "path", "notebook_path", "absolute_path")
	return path
}

// takeEdit removes the members that spell an edit, in any agent's words, and returns it as a diff.
// It leaves all the others, and takes nothing that the diff would not show.
func (m members) takeEdit() (diff string) {
	oldName, before := m.text("old_string", "oldString", "old_str", "old_text", "oldText", "old")
	newName, after := m.text("new_string", "newString", "new_str", "new_text", "newText", "new")
	if oldName == "" && m.path() != "" {
		if newName, after = m.text("content", "file_text", "new_source"); newName != "" && after != "" {
			delete(m, newName)
			return "@@ written in full @@\n" + lineDiff("", after)
		}
	}
	if oldName == "" || newName == "" || before == after {
		return ""
	}
	delete(m, oldName)
	delete(m, newName)
	return lineDiff(before, after)
}

// editsIn returns the diff of a member that is an edit or a list of edits, and is otherwise empty.
func editsIn(raw json.RawMessage) string {
	var list []members
	if json.Unmarshal(raw, &list) != nil {
		list = make([]members, 1)
		if json.Unmarshal(raw, &list[0]) != nil {
			return ""
		}
	}
	var out strings.Builder
	for _, edit := range list {
		diff := edit.takeEdit()
		if diff == "" {
			return ""
		}
		out.WriteString("@@")
		for _, name := range slices.Sorted(maps.Keys(edit)) {
			out.WriteString(" " + strings.Join(strings.Fields(name+": "+string(edit[name])), " "))
		}
		out.WriteString(" @@\n" + diff)
	}
	return strings.ReplaceAll("\n"+out.String(), "\n@@ @@\n", "\n@@\n")[1:]
}

// lineDiff has every line of both texts, and no line numbers, since a piece of a file does not know its own.
func lineDiff(before, after string) string {
	if !strings.HasSuffix(before, "\n") && !strings.HasSuffix(after, "\n") {
		before, after = ended(before), ended(after)
	}
	// Edits that Lines has made cannot be inconsistent.
	diff, _ := udiff.ToUnified("", "", before, udiff.Lines(before, after), len(before))
	const headerLines = 3
	lines := strings.SplitN(diff, "\n", headerLines+1)
	return lines[len(lines)-1]
}

func ended(text string) string {
	if text == "" {
		return ""
	}
	return text + "\n"
}
