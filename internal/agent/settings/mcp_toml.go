package settings

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
)

const tomlKey = "mcp_servers"

// tomlServers is Codex's config.toml. It is edited by whole lines, since encoding it anew would lose its comments.
type tomlServers struct{}

func (tomlServers) get(text string) (entry, error) {
	ours, _, err := decodeTOML(text)
	return ours, err
}

// set moves the entry to the end of the file, where a table can take in no other's keys.
func (tomlServers) set(text string, e entry) (string, error) {
	_, others, err := decodeTOML(text)
	if err != nil {
		return "", err
	}
	unended := text != "" && !strings.HasSuffix(text, "\n")
	text = withoutOurTables(text)
	if e != nil {
		encoded, err := toml.Marshal(entry{tomlKey: entry{mcpName: e}})
		if err != nil {
			return "", err
		}
		if text != "" {
			text = strings.TrimSuffix(text, "\n") + "\n\n"
		}
		text += strings.TrimPrefix(string(encoded), "["+tomlKey+"]\n") // the file may have that heading already
	}
	if unended {
		text = strings.TrimSuffix(text, "\n")
	}
	if ours, rest, err := decodeTOML(text); err != nil || !reflect.DeepEqual(ours, e) || !reflect.DeepEqual(rest, others) {
		return "", fmt.Errorf("its %s cannot be edited safely; write each server as a table, such as [%[1]s.NAME]", tomlKey)
	}
	return text, nil
}

// decodeTOML returns Planroom's entry, and all the rest of the file.
func decodeTOML(text string) (ours, rest entry, err error) {
	rest = entry{}
	if err := toml.Unmarshal([]byte(text), &rest); err != nil {
		cause := strings.TrimPrefix(err.Error(), "toml: ")
		if syntax, ok := errors.AsType[*toml.DecodeError](err); ok {
			line, _ := syntax.Position()
			cause = fmt.Sprintf("line %d: %s", line, cause)
		}
		return nil, nil, errors.New("it is not valid TOML: " + cause)
	}
	servers, ok := rest[tomlKey].(entry)
	if !ok && rest[tomlKey] != nil {
		return nil, nil, fmt.Errorf("its %s is not a table", tomlKey)
	}
	if ours, ok = servers[mcpName].(entry); !ok && servers[mcpName] != nil {
		return nil, nil, fmt.Errorf("its %s.%s is not a table", tomlKey, mcpName)
	}
	if delete(servers, mcpName); len(servers) == 0 {
		delete(rest, tomlKey)
	}
	return ours, rest, nil
}

// withoutOurTables cuts each heading and key of Planroom's entry out of valid TOML, with the blank lines after it.
func withoutOurTables(text string) string {
	var kept strings.Builder
	var table []string
	from, ours := 0, false
	parser := unstable.Parser{KeepComments: true}
	for parser.Reset([]byte(text)); parser.NextExpression(); {
		expression := parser.Expression()
		at, path := expression.Raw.Offset, []string(nil)
		if expression.Kind != unstable.Comment {
			for key := expression.Key(); key.Next(); {
				at, path = key.Node().Raw.Offset, append(path, string(key.Node().Data))
			}
			if expression.Kind == unstable.KeyValue {
				path = slices.Concat(table, path)
			} else {
				table = path
			}
		}
		line := strings.LastIndexByte(text[:at], '\n') + 1
		if !ours {
			kept.WriteString(text[from:line])
		}
		from, ours = line, len(path) >= 2 && path[0] == tomlKey && path[1] == mcpName
	}
	if !ours {
		return kept.String() + text[from:]
	}
	if before, spaced := strings.CutSuffix(kept.String(), "\n\n"); spaced {
		return before + "\n"
	}
	return kept.String()
}
