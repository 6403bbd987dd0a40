package views

import (
	"bytes"
	"encoding/json"
	"maps"
	"slices"
	"strings"
)

// field is one named part of a tool's input.
type field struct{ Name, Language, Value string }

// brief reports whether a field reads well on the line of its name.
func (f field) brief() bool {
	return f.Language != "bash" && f.Language != "diff" && len(f.Value) <= 120 && !strings.Contains(f.Value, "\n")
}

// fieldsOf lays out all of a tool's input. A string is shown as itself and an edit
// as a diff, and not as JSON, so that a command or a change reads as it will run.
func fieldsOf(input json.RawMessage) []field {
	var object members
	if json.Unmarshal(input, &object) != nil || len(object) == 0 {
		if len(input) == 0 {
			return nil
		}
		return []field{fieldOf("input", input)}
	}
	diff := object.takeEdit()
	var fields []field
	names := slices.Sorted(maps.Keys(object))
	// Why and where come before what, which may be long.
	lead := func(name string) int { return slices.Index([]string{"path", "filePath", "file_path", "reason"}, name) }
	slices.SortStableFunc(names, func(a, b string) int { return lead(b) - lead(a) })
	for _, name := range names {
		fields = append(fields, fieldOf(name, object[name]))
	}
	if diff != "" {
		fields = append(fields, field{Name: "edit", Language: "diff", Value: diff})
	}
	return fields
}

func fieldOf(name string, raw json.RawMessage) field {
	var value any
	decoder := json.NewDecoder(bytes.NewReader(raw))
	decoder.UseNumber()
	if decoder.Decode(&value) != nil {
		return field{Name: name, Value: string(raw)}
	}
	if text, ok := value.(string); ok {
		return field{Name: name, Language: languageOf(name, text), Value: text}
	}
	if diff := editsIn(raw); diff != "" {
		return field{Name: name, Language: "diff", Value: diff}
	}
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	// Indenting multiplies size by depth, so only what is small gets it.
	if len(raw) <= 16<<10 && bytes.Count(raw, []byte("["))+bytes.Count(raw, []byte("{")) <= 64 {
		encoder.SetIndent("", "  ")
	}
	_ = encoder.Encode(value) // it was decoded from JSON
	return field{Name: name, Language: "json", Value: strings.TrimSpace(out.String())}
}

func languageOf(name, text string) string {
	switch {
	case name == "diff", name == "patch", strings.HasPrefix(text, "*** Begin Patch\n"):
		return "diff"
	case name == "command":
		return "bash"
	}
	return ""
}

// deedOf sorts a tool's use by its input, since each agent has its own names for tools.
func deedOf(fields []field) string {
	switch {
	case slices.ContainsFunc(fields, func(f field) bool { return f.Language == "diff" }):
		return "edit"
	case slices.ContainsFunc(fields, func(f field) bool { return f.Language == "bash" }):
		return "command"
	}
	return "other"
}

// gist returns the part of a tool's input that best fits its one line.
func gist(fields []field) string {
	for _, name := range []string{"command", "file_path", "filePath", "path", "pattern", "url"} {
		if i := slices.IndexFunc(fields, func(f field) bool { return f.Name == name }); i >= 0 {
			return Clip(fields[i].Value, 120)
		}
	}
	if len(fields) == 0 {
		return ""
	}
	return Clip(fields[0].Value, 120)
}
