package web

// Row is a route of the table, for the test that walks it.
type Row struct {
	Method, Path string
	Public       bool
}

func Rows(config Config) []Row {
	var rows []Row
	for _, r := range newServer(config).routes() {
		rows = append(rows, Row{r.method, r.path, r.who.public})
	}
	return rows
}
