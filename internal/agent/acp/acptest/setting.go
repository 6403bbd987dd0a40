package acptest

import (
	"cmp"
	"slices"
	"strings"

	sdk "github.com/coder/acp-go-sdk"
)

func (p *player) setMode(id string) *sdk.RequestError {
	if p.script.Modes == nil {
		return sdk.NewMethodNotFound(sdk.AgentMethodSessionSetMode)
	}
	if !slices.Contains(p.script.Modes, id) {
		return sdk.NewInvalidParams(Fields{"details": "there is no mode " + id})
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.mode = id
	return nil
}

func (p *player) set(id, value string) *sdk.RequestError {
	i := slices.IndexFunc(p.script.Settings, func(s Setting) bool { return s.ID == id && slices.Contains(s.Values, value) })
	if i < 0 {
		return sdk.NewInvalidParams(Fields{"details": "no setting " + id + " takes " + value})
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if !p.script.Settings[i].Stuck {
		p.values[id] = value
	}
	return nil
}

// settings returns all the config options, as the protocol has them in every reply and update.
func (p *player) settings() (all []Fields) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, s := range p.script.Settings {
		var options []Fields
		for _, value := range s.Values {
			options = append(options, Fields{"value": value, "name": value})
		}
		if s.Grouped {
			options = []Fields{{"group": "all", "name": "All", "options": options}}
		}
		all = append(all, Fields{
			"id": s.ID, "name": s.ID, "category": cmp.Or(s.Category, s.ID), "type": "select",
			"currentValue": cmp.Or(p.values[s.ID], s.Values[0]), "options": options,
		})
	}
	return all
}

// position is a prompt's Mode.
func (p *player) position() string {
	p.mu.Lock()
	defer p.mu.Unlock()
	words := []string{p.mode}
	for _, s := range p.script.Settings {
		words = append(words, cmp.Or(p.values[s.ID], s.Values[0]))
	}
	return strings.TrimSpace(strings.Join(words, " "))
}
