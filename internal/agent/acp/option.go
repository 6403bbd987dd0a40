package acp

import sdk "github.com/coder/acp-go-sdk"

// modeOption returns the config option that is the program's mode, or nil.
func modeOption(options []sdk.SessionConfigOption) *sdk.SessionConfigOptionSelect {
	for _, option := range options {
		if s := option.Select; s != nil && (s.Id == "mode" || s.Category != nil && *s.Category == sdk.SessionConfigOptionCategoryMode) {
			return s
		}
	}
	return nil
}

// optionByID returns nil if the program has no such config option with a list of values.
func optionByID(options []sdk.SessionConfigOption, id sdk.SessionConfigId) *sdk.SessionConfigOptionSelect {
	for _, option := range options {
		if option.Select != nil && option.Select.Id == id {
			return option.Select
		}
	}
	return nil
}

// valuesOf lists what a config option can be set to, whether or not that comes in groups.
func valuesOf(option *sdk.SessionConfigOptionSelect) (values []string) {
	add := func(choices []sdk.SessionConfigSelectOption) {
		for _, choice := range choices {
			values = append(values, string(choice.Value))
		}
	}
	if option.Options.Ungrouped != nil {
		add(*option.Options.Ungrouped)
	}
	if option.Options.Grouped != nil {
		for _, group := range *option.Options.Grouped {
			add(group.Options)
		}
	}
	return values
}
