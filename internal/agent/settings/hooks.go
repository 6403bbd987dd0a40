package settings

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
)

// hookDepth is how far a hook lies below the root: hooks, an event, a group, its hooks, the hook.
const hookDepth = 5

type group struct {
	Hooks []hook `json:"hooks"`
}

type hook struct {
	Type          string `json:"type"`
	Command       string `json:"command"`
	Timeout       int    `json:"timeout,omitempty"`
	OnFailure     string `json:"onFailure,omitempty"`
	StatusMessage string `json:"statusMessage,omitempty"`
	// ContextLimit is "0" for none.
	ContextLimit json.Number `json:"additionalContextLimit,omitempty"`
}

func hookOf(e Entry, c Command) hook {
	h := hook{Type: "command", Command: c.String(), Timeout: e.Timeout, OnFailure: e.OnFailure, StatusMessage: e.StatusMessage}
	if e.WholeContext {
		h.ContextLimit = "0"
	}
	return h
}

// placed is a hook, and when it runs.
type placed struct {
	hook
	event, matcher string
}

// outline parses settings, and refuses those whose hooks have no safe place.
func outline(text string) (node, error) {
	root, err := parse(text, hookDepth)
	if err != nil {
		return root, err
	}
	if text[root.start] != '{' {
		return root, errors.New("it holds JSON, but not an object")
	}
	hooks, ok := root.member("hooks")
	if !ok {
		return root, nil
	}
	if text[hooks.start] != '{' {
		return root, errors.New(`its "hooks" is not an object`)
	}
	if root.repeats(hooks) {
		return root, errors.New(`it has "hooks" twice, and only the last would count`)
	}
	for _, event := range hooks.items {
		if text[event.start] != '[' {
			return root, fmt.Errorf(`its hooks for %q are not a list`, event.key)
		}
		if hooks.repeats(event) {
			return root, fmt.Errorf(`it has hooks for %q twice, and only the last would count`, event.key)
		}
	}
	return root, nil
}

func (n node) repeats(member node) bool {
	return slices.ContainsFunc(n.items, func(item node) bool { return item.key == member.key && item.from != member.from })
}

// ours returns Planroom's hooks, each with the nodes from the root down to it.
func ours(text string, root node, c Command) map[placed][]node {
	found := map[placed][]node{}
	hooks, _ := root.member("hooks")
	for _, event := range hooks.items {
		for _, g := range event.items {
			var matcher struct {
				Text string `json:"matcher"`
			}
			list, ok := g.member("hooks")
			if !ok || json.Unmarshal([]byte(g.in(text)), &matcher) != nil {
				continue
			}
			for _, item := range list.items {
				var h hook
				if json.Unmarshal([]byte(item.in(text)), &h) == nil && c.replaces(h.Command) {
					found[placed{h, event.key, matcher.Text}] = []node{root, hooks, event, g, list, item}
				}
			}
		}
	}
	return found
}

// removeHooks cuts out Planroom's hooks, and whatever held nothing but them.
func removeHooks(text string, c Command) (string, error) {
	for {
		root, err := outline(text)
		if err != nil {
			return "", err
		}
		paths := slices.Collect(maps.Values(ours(text, root, c)))
		if len(paths) == 0 {
			return text, nil
		}
		path := slices.MaxFunc(paths, func(a, b []node) int { return a[hookDepth].from - b[hookDepth].from })
		hooks, event, g, list, item := path[1], path[2], path[3], path[4], path[5]
		switch {
		case len(list.items) > 1:
			text = list.without(text, item)
		case len(event.items) > 1:
			text = event.without(text, g)
		case len(hooks.items) > 1:
			text = hooks.without(text, event)
		default:
			text = root.without(text, hooks)
		}
	}
}

// addHooks puts Planroom's hooks after those of others, in place of any earlier ones.
func addHooks(text string, c Command) (string, error) {
	root, err := outline(text)
	if err != nil {
		return "", err
	}
	present, entries := ours(text, root, c), c.Agent.Entries
	missing := func(e Entry) bool { return present[placed{hookOf(e, c), e.Event, ""}] == nil }
	if len(present) == len(entries) && !slices.ContainsFunc(entries, missing) {
		return text, nil
	}
	unit := root.indentUnit(text)
	if text, err = removeHooks(text, c); err != nil {
		return "", err
	}
	for _, e := range entries {
		if text, err = addGroup(text, unit, e.Event, group{Hooks: []hook{hookOf(e, c)}}); err != nil {
			return "", err
		}
	}
	return text, nil
}

func addGroup(text, unit, event string, g group) (string, error) {
	root, err := outline(text)
	if err != nil {
		return "", err
	}
	hooks, ok := root.member("hooks")
	if !ok {
		return root.with(text, unit, "hooks", map[string][]group{event: {g}})
	}
	groups, ok := hooks.member(event)
	if !ok {
		return hooks.with(text, unit, event, []group{g})
	}
	return groups.with(text, unit, "", g)
}
