#!/usr/bin/env node
import { startServer } from '../http/server.ts'

const server = await startServer({ port: Number(process.argv[2] ?? 4646), logLevel: 'info' })
console.log(`export NOMAD_ADDR=${server.address}`)
