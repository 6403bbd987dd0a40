package markdown

import (
	"regexp"
	"strings"

	"go.yaml.in/yaml/v4"
)

// todosKey matches the list and nothing else, since the rest of a plan's front matter is often not valid YAML.
var todosKey = regexp.MustCompile(`(?m)^todos:[ \t]*\n(?:(?:[ \t#-].*)?\n)+`)

// todos returns the steps that Cursor lists in front matter, less the cancelled
// ones. It returns nil unless it can read every one.
func (o *outline) todos() run {
	if o.frontMatter == "" {
		return nil
	}
	at := todosKey.FindIndex(o.source[:o.lineStart(o.start-1)])
	if at == nil {
		return nil
	}
	var list struct{ Todos []yaml.Node }
	if yaml.Unmarshal(o.source[at[0]:at[1]], &list) != nil {
		return nil
	}
	var r run
	line, start := 1, at[0]
	for _, item := range list.Todos {
		for ; line < item.Line && start < at[1]; line++ {
			start = o.lineEnd(start)
		}
		if len(r) > 0 && r.last().body == at[1] {
			r.last().body = start
		}
		title := oneLine(field(&item, "content"))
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
