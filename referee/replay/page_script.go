package replay

// PageScript is the source of what a replay runs in a page. Exported tests take their way of reading from it.
func PageScript() string { return commandScript() }
