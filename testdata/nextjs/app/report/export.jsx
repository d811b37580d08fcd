import { post } from '../client.jsx';

export default function Export() {
  return (
    <form action={async (form) => void await post('export', form.get('format'))}>
      <label>Format <select name="format"><option>CSV</option><option>PDF</option></select></label>
      <button>Send by mail</button>
    </form>
  );
}
