// Package flowchart draws Mermaid's flowcharts as SVG, in full or not at all.
//
// The layout is layered. Edges are turned so that none leads back (rank.go), nodes
// are put in layers, each layer is ordered to avoid crossings (order.go) and spaced
// to keep edges straight (position.go), and edges curve only between layers, where
// there is nothing to run through (route.go). A subgraph is laid out first and by
// itself, and is then one large node with ports where edges cross its border (layout.go).
//
// The SVG has no ids, links or styles. Its colours come from the classes
// "subgraph", "node", "edge", "tip" and "tag", which static/css/document.css defines.
package flowchart
