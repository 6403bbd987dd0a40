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

// document is a JSON file with every space and comment, so that an edit leaves the rest as it was.
type document struct {
	whole hujson.Value
	root  *hujson.Object
	// unit is one level of its indentation.
	unit string
}

// parseDocument reads a blank text as an empty object. With comments, it takes trailing commas too.
func parseDocument(text string, comments bool) (d document, err error) {
	if strings.TrimSpace(text) == "" {
		text = "{}\n"
	}
	// The parser wants a last comment to end its line. String takes the line break off again.
	if d.whole, err = hujson.Parse([]byte(text + "\n")); err != nil {
		return d, fmt.Errorf("it is not valid JSON: %s", strings.TrimPrefix(err.Error(), "hujson: "))
	}
	if syntax, ok := errors.AsType[*json.SyntaxError](json.Unmarshal([]byte(text), new(json.RawMessage))); ok && !comments {
		return d, fmt.Errorf("it is not valid JSON: line %d: it has a comment or a trailing comma, and is not loaded that way",
			1+strings.Count(text[:syntax.Offset-1], "\n"))
	}
	var ok bool
	if d.root, ok = d.whole.Value.(*hujson.Object); !ok {
		return d, errors.New("it holds JSON, but not an object")
	}
	d.unit = cmp.Or(indentOf(d.root), "  ")
	return d, nil
}

func (d document) String() string { return strings.TrimSuffix(d.whole.String(), "\n") }

func nameOf(m hujson.ObjectMember) string { return m.Name.Value.(hujson.Literal).String() }

func named(name string) func(hujson.ObjectMember) bool {
	return func(m hujson.ObjectMember) bool { return nameOf(m) == name }
}

// memberAt returns what o has under a name, or nil if it has nothing there. kind names T for people.
func memberAt[T hujson.Object | hujson.Array](o *hujson.Object, name, kind string) (*T, error) {
	i := slices.IndexFunc(o.Members, named(name))
	if i < 0 {
		return nil, nil
	}
	if slices.ContainsFunc(o.Members[i+1:], named(name)) {
		return nil, fmt.Errorf("it has %q twice, and only the last would count", name)
	}
	inner, ok := any(o.Members[i].Value.Value).(*T)
	if !ok {
		return nil, fmt.Errorf("its %q is not %s", name, kind)
	}
	return inner, nil
}

func objectAt(o *hujson.Object, name string) (*hujson.Object, error) {
	return memberAt[hujson.Object](o, name, "an object")
}

func listAt(o *hujson.Object, name string) (*hujson.Array, error) {
	return memberAt[hujson.Array](o, name, "a list")
}

// decode reads a part of a document, whatever comments it has.
func decode(part hujson.ValueTrimmed, into any) error {
	plain := hujson.Value{Value: part}.Clone()
	plain.Standardize()
	return json.Unmarshal(plain.Pack(), into)
}

// layOut returns a value as a part that begins on a line with the given indentation.
func layOut(value any, indent, unit string) (hujson.ValueTrimmed, error) {
	var encoded bytes.Buffer
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent(indent, unit)
	if err := encoder.Encode(value); err != nil {
		return nil, err
	}
	parsed, err := hujson.Parse(encoded.Bytes())
	return parsed.Value, err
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
	laidOut, err := layOut(value, indent, unit)
	if err != nil {
		return err
	}
	if i := slices.IndexFunc(o.Members, named(name)); i >= 0 {
		o.Members[i].Value.Value = laidOut
		return nil
	}
	comments, closing := splitExtra(o.AfterExtra)
	if len(o.Members) == 0 {
		closing = "\n" + outer
	}
	member := hujson.ObjectMember{
		Name:  hujson.Value{BeforeExtra: hujson.Extra(comments + "\n" + indent), Value: hujson.String(name)},
		Value: hujson.Value{BeforeExtra: hujson.Extra(" "), Value: laidOut},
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

// appendElement adds a value to a list that has no comments. outer and unit are as for [putMember].
func appendElement(list *hujson.Array, outer, unit string, value any) error {
	laidOut, err := layOut(value, outer+unit, unit)
	if len(list.Elements) == 0 {
		list.AfterExtra = hujson.Extra("\n" + outer)
	}
	list.Elements = append(list.Elements, hujson.Value{BeforeExtra: hujson.Extra("\n" + outer + unit), Value: laidOut})
	return err
}

// cutElements removes the elements that match from a list that has no comments, and reports whether that emptied it.
func cutElements(list *hujson.Array, match func(hujson.Value) bool) (emptied bool) {
	if len(list.Elements) == 0 {
		return false
	}
	opening := list.Elements[0].BeforeExtra
	if list.Elements = slices.DeleteFunc(list.Elements, match); len(list.Elements) == 0 {
		return true
	}
	list.Elements[0].BeforeExtra = opening
	list.Elements[len(list.Elements)-1].AfterExtra = nil // which would be written with a trailing comma
	return false
}
