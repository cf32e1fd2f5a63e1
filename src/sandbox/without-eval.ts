import { z } from 'zod';

// Imported before any schema. Zod would try `new Function`, and the policy would log a violation.
z.config({ jitless: true });
