package settings

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
)

// jsonServers is a JSON file that has its servers under one key.
type jsonServers struct {
	key string
	// comments says that the host allows them, and trailing commas.
	comments bool
}

// jsonFile is such a file with every space and comment. servers is nil if it has none.
type jsonFile struct {
	whole         hujson.Value
	root, servers *hujson.Object
}

func (j jsonServers) parse(text string) (f jsonFile, err error) {
	if strings.TrimSpace(text) == "" {
		text = "{}\n"
	}
	// The parser wants a last comment to end its line. set takes the line break off again.
	if f.whole, err = hujson.Parse([]byte(text + "\n")); err != nil {
		return f, fmt.Errorf("it is not valid JSON: %s", strings.TrimPrefix(err.Error(), "hujson: "))
	}
	if !j.comments && !f.whole.IsStandard() {
		return f, errors.New("it has a comment or a trailing comma, and is not loaded that way")
	}
	var ok bool
	if f.root, ok = f.whole.Value.(*hujson.Object); !ok {
		return f, errors.New("it holds JSON, but not an object")
	}
	f.servers, err = objectAt(f.root, j.key)
	return f, err
}

func (j jsonServers) get(text string) (e entry, err error) {
	f, err := j.parse(text)
	if err != nil || f.servers == nil {
		return nil, err
	}
	ours, err := objectAt(f.servers, mcpName)
	if err != nil || ours == nil {
		return nil, err
	}
	plain := hujson.Value{Value: ours}
	plain.Standardize()
	return e, json.Unmarshal(plain.Pack(), &e)
}

func (j jsonServers) set(text string, e entry) (string, error) {
	f, err := j.parse(text)
	if err != nil {
		return "", err
	}
	unit := cmp.Or(indentOf(f.root), "  ")
	switch {
	case e == nil:
		cutMember(f.servers, mcpName)
		if len(f.servers.Members) == 0 && f.servers.AfterExtra.IsStandard() {
			cutMember(f.root, j.key)
		}
	case f.servers == nil:
		err = putMember(f.root, "", unit, j.key, entry{mcpName: e})
	default:
		err = putMember(f.servers, unit, unit, mcpName, e)
	}
	return strings.TrimSuffix(f.whole.String(), "\n"), err
}

func named(name string) func(hujson.ObjectMember) bool {
	return func(m hujson.ObjectMember) bool { return m.Name.Value.(hujson.Literal).String() == name }
}

// objectAt returns the object that o has under a name, or nil if it has nothing there.
func objectAt(o *hujson.Object, name string) (*hujson.Object, error) {
	i := slices.IndexFunc(o.Members, named(name))
	if i < 0 {
		return nil, nil
	}
	if slices.ContainsFunc(o.Members[i+1:], named(name)) {
		return nil, fmt.Errorf("it has %q twice, and only the last would count", name)
	}
	inner, ok := o.Members[i].Value.Value.(*hujson.Object)
	if !ok {
		return nil, fmt.Errorf("its %q is not an object", name)
	}
	return inner, nil
}

// indentOf returns the indentation of an object's first member, if that begins a line.
func indentOf(o *hujson.Object) string {
	if len(o.Members) == 0 {
		return ""
	}
	before := string(o.Members[0].Name.BeforeExtra)
	if line := strings.LastIndexByte(before, '\n'); line >= 0 && strings.Trim(before[line+1:], " \t") == "" {
		return before[line+1:]
	}
	return ""
}

// putMember replaces a member's value, or adds the member after all others and their comments.
// outer is the object's own indentation, and unit one level more.
func putMember(o *hujson.Object, outer, unit, name string, value any) error {
	indent := cmp.Or(indentOf(o), outer+unit)
	var encoded bytes.Buffer
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent(indent, unit)
	if err := encoder.Encode(value); err != nil {
		return err
	}
	parsed, err := hujson.Parse(encoded.Bytes())
	if err != nil {
		return err
	}
	if i := slices.IndexFunc(o.Members, named(name)); i >= 0 {
		o.Members[i].Value.Value = parsed.Value
		return nil
	}
	comments, closing := splitExtra(o.AfterExtra)
	if len(o.Members) == 0 {
		closing = "\n" + outer
	}
	member := hujson.ObjectMember{
		Name:  hujson.Value{BeforeExtra: hujson.Extra(comments + "\n" + indent), Value: hujson.String(name)},
		Value: hujson.Value{BeforeExtra: hujson.Extra(" "), Value: parsed.Value},
	}
	if endsInComma(o) {
		member.Value.AfterExtra = hujson.Extra{}
	}
	o.Members, o.AfterExtra = append(o.Members, member), hujson.Extra(closing)
	return nil
}

// cutMember removes a member, and leaves the comments around it to what follows.
func cutMember(o *hujson.Object, name string) {
	i := slices.IndexFunc(o.Members, named(name))
	cut, comma := o.Members[i], endsInComma(o)
	o.Members = slices.Delete(o.Members, i, i+1)
	following := &o.AfterExtra
	switch {
	case i < len(o.Members):
		following = &o.Members[i].Name.BeforeExtra
	case i > 0 && !comma:
		last := &o.Members[i-1].Value
		cut.Name.BeforeExtra, last.AfterExtra = slices.Concat(last.AfterExtra, cut.Name.BeforeExtra), nil
	case i > 0 && !endsInComma(o):
		o.Members[i-1].Value.AfterExtra = hujson.Extra{}
	}
	for _, extra := range []hujson.Extra{cut.Value.AfterExtra, cut.Name.BeforeExtra} {
		comments, _ := splitExtra(extra)
		if comments != "" && !bytes.HasPrefix(bytes.TrimLeft(*following, " \t\r"), []byte("\n")) {
			comments += "\n" // or a line's comment would swallow what follows
		}
		*following = slices.Concat(hujson.Extra(comments), *following)
	}
	if len(o.Members) == 0 && o.AfterExtra.IsStandard() {
		o.AfterExtra = nil
	}
}

// splitExtra parts what stands between two values into its comments, and the space after them.
func splitExtra(extra hujson.Extra) (comments, after string) {
	comments = strings.TrimRight(string(extra), " \t\r\n")
	return comments, string(extra[len(comments):])
}

// endsInComma reads hujson's mark of a trailing comma.
func endsInComma(o *hujson.Object) bool {
	return len(o.Members) > 0 && o.Members[len(o.Members)-1].Value.AfterExtra != nil
}
