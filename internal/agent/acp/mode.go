package acp

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	sdk "github.com/coder/acp-go-sdk"
)

// dial is something that a program can be set to, and that decides what it may
// do unasked: its mode, or another of its config options.
type dial struct {
	// option is the config option that turns it. Without one, session/set_mode does.
	option sdk.SessionConfigId
	// plan and ask are its values for planning and for the rest. One is empty if there is no such value.
	plan, ask string
	// current is the last value that it was given or reported, and wanted the last that it was given.
	current, wanted string
}

// modes are the program's own.
type modes struct {
	mode dial
	// others are those of the dialect's settings that the program has.
	others []*dial
	// guessed says that mode.ask is merely the mode that it started in.
	guessed bool
}

// modesOf picks from the modes that a new session offers, as such or as a config option.
func modesOf(d dialect, opened sdk.NewSessionResponse) (modes, error) {
	var m modes
	var offered []string
	if opened.Modes != nil {
		m.mode.current = string(opened.Modes.CurrentModeId)
		for _, mode := range opened.Modes.AvailableModes {
			offered = append(offered, string(mode.Id))
		}
	} else if option := modeOption(opened.ConfigOptions); option != nil {
		m.mode.option, m.mode.current, offered = option.Id, string(option.CurrentValue), valuesOf(option)
	}
	m.mode.plan, m.mode.ask = pick(d.planModes, offered), pick(d.askModes, offered)
	if d.known() && m.mode.ask == "" {
		return m, troublef("%s does not offer its mode %q, in which it asks before it acts.", d.name, d.askModes[0])
	}
	if m.mode.ask == "" {
		m.mode.ask, m.guessed = m.mode.current, true
	}
	for _, setting := range d.settings {
		if optionByID(opened.ConfigOptions, setting.option) != nil {
			m.others = append(m.others, &setting)
		} else if setting.plan != setting.ask {
			return m, troublef("%s does not offer its setting %q, which turns on its plan mode. Update it.", d.name, setting.option)
		}
	}
	return m, nil
}

// pick returns the offered mode that has the first of the names. An id may be a URL that ends in #name.
func pick(names, offered []string) string {
	for _, name := range names {
		for _, id := range offered {
			if id == name || strings.HasSuffix(id, "#"+name) {
				return id
			}
		}
	}
	return ""
}

func (m *modes) dials() []*dial { return append([]*dial{&m.mode}, m.others...) }

// describe puts one of a dial's values into a sentence.
func (m *modes) describe(d *dial, value string) string {
	if d == &m.mode {
		return fmt.Sprintf("the mode %.80q", value)
	}
	return fmt.Sprintf("the value %.80q of its setting %s", value, d.option)
}

// read takes in the values that the program reports for its config options.
func (m *modes) read(options []sdk.SessionConfigOption) {
	if option := modeOption(options); option != nil {
		m.mode.current = string(option.CurrentValue)
	}
	for _, d := range m.dials() {
		if option := optionByID(options, d.option); option != nil {
			d.current = string(option.CurrentValue)
		}
	}
}

// stray describes a dial that is neither where it was put nor where the program plans, if there is one.
func (m *modes) stray() string {
	for _, d := range m.dials() {
		if d.current != d.wanted && d.current != d.plan {
			return m.describe(d, d.current)
		}
	}
	return ""
}

// setMode comes before every prompt, and fails if the program says that it did not comply.
func (c *child) setMode(ctx context.Context, planning bool) error {
	for _, d := range c.modes.dials() { // the list is settled, though the dials are not
		if err := c.turnDial(ctx, d, planning); err != nil {
			return err
		}
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if stray := c.modes.stray(); stray != "" {
		return troublef("%s kept %s, in which it may act without asking, so it was not prompted. "+
			"Take whatever sets that out of --acp, its environment and its own settings.", c.dialect.name, stray)
	}
	return nil
}

// turnDial sets a dial to its value for planning or for work. The one for work is sent every time,
// since not every program reports a change of its own.
func (c *child) turnDial(ctx context.Context, d *dial, planning bool) (err error) {
	c.mu.Lock()
	value := d.ask
	if planning {
		value = cmp.Or(d.plan, value)
	}
	if value == "" {
		d.wanted = d.current // it offers no choice, so only a later change can count against it
	}
	// Entering plan mode again can be an error, or begin another plan file.
	settled := value == "" || planning && d.current == value && d.wanted == value
	c.mu.Unlock()
	if settled {
		return nil
	}
	var set sdk.SetSessionConfigOptionResponse
	if d.option == "" {
		_, err = requestPromptly[sdk.SetSessionModeResponse](ctx, c, sdk.AgentMethodSessionSetMode,
			sdk.SetSessionModeRequest{SessionId: c.id, ModeId: sdk.SessionModeId(value)})
	} else {
		set, err = requestPromptly[sdk.SetSessionConfigOptionResponse](ctx, c, sdk.AgentMethodSessionSetConfigOption,
			sdk.SetSessionConfigOptionValueId{SessionId: c.id, ConfigId: d.option, Value: sdk.SessionConfigValueId(value)})
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	d.current, d.wanted = value, value
	c.modes.read(set.ConfigOptions)
	return err
}

// noticeMode reports whether an update is about the program's dials. One that loosens
// any of them during a prompt ends the process at once, whatever the turn is busy with.
func (c *child) noticeMode(params json.RawMessage) bool {
	// Most updates are text, and need not be decoded twice.
	if !slices.ContainsFunc([]string{"mode", "MODE", "config"}, func(word string) bool { return bytes.Contains(params, []byte(word)) }) {
		return false
	}
	var n sdk.SessionNotification
	if json.Unmarshal(params, &n) != nil {
		return false
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	switch id := c.dialect.modeIn(n.Update); {
	case n.SessionId != c.id:
		return false
	case n.Update.ConfigOptionUpdate != nil:
		c.modes.read(n.Update.ConfigOptionUpdate.ConfigOptions)
	case id != "":
		c.modes.mode.current = id
	default:
		return false
	}
	if stray := c.modes.stray(); stray != "" && c.inbox != nil {
		c.end(troublef("%s switched itself to %s, in which it may act without asking, so it was stopped. Check the workspace.", c.dialect.name, stray))
	}
	return true
}

// modeIn returns the mode that an update announces, if any.
func (d dialect) modeIn(u sdk.SessionUpdate) string {
	switch {
	case u.CurrentModeUpdate != nil:
		return string(u.CurrentModeUpdate.CurrentModeId)
	case u.AgentMessageChunk != nil && u.AgentMessageChunk.Content.Text != nil && d.modeNotice != "":
		if id, ok := strings.CutPrefix(u.AgentMessageChunk.Content.Text.Text, d.modeNotice); ok {
			return strings.TrimSpace(id)
		}
	}
	return ""
}

// caveat says what people cannot count on with this program, if anything.
func (c *child) caveat(planning bool) string {
	c.mu.Lock()
	defer c.mu.Unlock()
	switch {
	case planning && c.modes.mode.plan == "":
		return "This agent has no plan mode. Planroom refuses whatever it asks to do while planning, but cannot prevent what it does without asking."
	case !planning && c.modes.guessed:
		return "Planroom knows of no mode in which this agent asks before it acts, so it may change things without asking."
	}
	return ""
}
