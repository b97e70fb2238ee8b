import { Pool } from "pg";

// One connection pool for the whole service.
export const pool = new Pool({ connectionString: process.env.DATABASE_URL, max: 10 });
