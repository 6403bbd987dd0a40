package markdown

import (
	"fmt"
	"regexp"
	"strings"

	"go.yaml.in/yaml/v4"
)

var (
	// todosKey matches a list that is not empty and nothing else, since the rest of a plan's front matter is often not valid YAML.
	todosKey = regexp.MustCompile(`(?m)^todos:(?:\s|#.*\n)*(?:-|\[\s*[^\]\s]).*\n(?:(?:[ \t#\]-].*)?\n)*`)
	// bareContent matches the text of a todo that has no quotes around it.
	bareContent = regexp.MustCompile(`(?m)^([ \t-]*content:[ \t]+)([^\s"'>|].*)$`)
)

// todoList returns the range of the todos in the front matter, or nil.
func (o *outline) todoList() []int {
	if o.frontMatter == "" {
		return nil
	}
	return todosKey.FindIndex(o.source[:o.lineStart(o.start-1)])
}

// decodeTodos returns the items of the list. Agents leave a colon or a backtick
// unquoted, so a list that is not YAML gets a second try with quotes added.
func decodeTodos(text []byte) []yaml.Node {
	var list struct{ Todos []yaml.Node }
	if yaml.Unmarshal(text, &list) == nil {
		return list.Todos
	}
	quoted := bareContent.ReplaceAllFunc(text, func(line []byte) []byte {
		m := bareContent.FindSubmatch(line)
		return fmt.Appendf(nil, "%s%q", m[1], m[2])
	})
	if yaml.Unmarshal(quoted, &list) != nil {
		return nil
	}
	return list.Todos
}

// todos returns the steps that Cursor lists in front matter, less the cancelled
// ones. It returns nil unless it can read every one.
func (o *outline) todos() run {
	at := o.todoList()
	if at == nil {
		return nil
	}
	var r run
	line, start := 1, at[0]
	for _, item := range decodeTodos(o.source[at[0]:at[1]]) {
		for ; line < item.Line && start < at[1]; line++ {
			start = o.lineEnd(start)
		}
		if len(r) > 0 && r.last().body == at[1] {
			r.last().body = start
		}
		title := oneLine(field(&item, "content"))
		if item.Kind == yaml.ScalarNode {
			title = oneLine(item.Value)
		}
		if title == "" || start == at[1] || len(r) > 0 && r.last().start == start {
			return nil
		}
		if !strings.HasPrefix(field(&item, "status"), "cancel") {
			r = append(r, &mark{numbering: numbering{title: title}, form: formTodo, in: o.sections[0], start: start, body: at[1]})
		}
	}
	return r
}

// field returns the text under a key of a mapping. It follows no alias, so a little YAML cannot ask for much work.
func field(mapping *yaml.Node, key string) string {
	for i := 0; mapping.Kind == yaml.MappingNode && i+1 < len(mapping.Content); i += 2 {
		if value := mapping.Content[i+1]; mapping.Content[i].Value == key && value.Kind == yaml.ScalarNode {
			return value.Value
		}
	}
	return ""
}
