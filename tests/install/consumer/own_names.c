/* A program may use any name that the headers do not declare, though the library has it inside. */
int rc_report = 1;
int rc_set_message = 2;
