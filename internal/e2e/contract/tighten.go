package contract

import (
	"maps"
	"slices"

	"github.com/getkin/kin-openapi/openapi3"
)

// tighten takes away the room that the document leaves for later releases.
func tighten(doc *openapi3.T) {
	seen := schemaSet{}
	for _, schema := range doc.Components.Schemas {
		seen.tighten(schema)
	}
	for _, response := range doc.Components.Responses {
		for _, content := range response.Value.Content {
			seen.tighten(content.Schema)
		}
	}
}

// schemaSet holds the schemas that are tight already.
type schemaSet map[*openapi3.Schema]bool

func (seen schemaSet) tighten(ref *openapi3.SchemaRef) {
	if ref == nil || seen[ref.Value] {
		return
	}
	s := ref.Value
	seen[s] = true
	s.AnyOf = slices.DeleteFunc(s.AnyOf, func(r *openapi3.SchemaRef) bool { return r.Value.Extensions["x-future"] == true })
	for _, part := range slices.Concat(s.AllOf, s.AnyOf, s.OneOf, slices.Collect(maps.Values(s.Properties))) {
		seen.tighten(part)
	}
	seen.tighten(s.Items)

	if values, ok := s.Extensions["x-extensible-enum"].([]any); ok {
		s.Enum = values
	}
	// A schema that says nothing allows null too, which the validator has to be told.
	s.Nullable = s.Nullable || s.IsEmpty()
	if !s.Type.Is(openapi3.TypeObject) || s.Properties == nil {
		return
	}
	// A closed base would refuse the fields that are added to it, so it is copied in.
	for _, base := range s.AllOf {
		maps.Copy(s.Properties, base.Value.Properties)
		s.Required = append(s.Required, base.Value.Required...)
	}
	s.AllOf = nil
	if s.AdditionalProperties.Has == nil {
		s.AdditionalProperties.Has = new(false)
	}
}
