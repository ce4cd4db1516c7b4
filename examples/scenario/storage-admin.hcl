namespace "*" {
  policy = "write"
}

plugin {
  policy = "read"
}
